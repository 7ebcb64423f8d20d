"""The form that every moderation action goes through, from the admin's lists or from a page."""

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from hcom_cli.shared.text.terminal import safe_line
from hcomsite.moderation.log import carry_out, label_of
from messaging.lib.admin.actions import ACTIONS, MOST_TARGETS
from messaging.lib.errors import Refused
from messaging.models import Exchange, Message

_LONGEST_KEY = 18


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=1000, widget=forms.Textarea({"rows": 3, "autofocus": True}))


def moderate(request: HttpRequest, name: str) -> HttpResponse:
    if name not in ACTIONS:
        raise Http404
    action, moderator = ACTIONS[name], request.user
    targets, way_back = _targets(request, action.model), _way_back(request, action.model)
    form = ReasonForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and moderator.is_authenticated:
        try:
            carry_out(name, targets, moderator, form.cleaned_data["reason"])
        except Refused as refusal:
            form.add_error(None, f"{refusal.detail} {refusal.hint} Nothing was changed.")
        else:
            messages.success(request, f"Done and logged: {action.label.lower()} {_counted(targets)}.")
            return redirect(way_back)
    context = {
        **admin.site.each_context(request),
        "title": f"{action.label} {_counted(targets)}",
        "action": action,
        "targets": [(label_of(target), _preview(target)) for target in targets],
        "form": form,
        "way_back": way_back,
    }
    return render(request, "admin/moderate.html", context)


def _targets(request: HttpRequest, model: type[Model]) -> list[Model]:
    keys = request.GET.getlist("id")
    field: forms.ModelMultipleChoiceField[Model] = forms.ModelMultipleChoiceField(model._default_manager.order_by("pk"))
    if len(keys) > MOST_TARGETS or any(len(key) > _LONGEST_KEY for key in keys):
        raise Http404
    try:
        return list(field.clean(keys))
    except ValidationError:
        raise Http404 from None


def _way_back(request: HttpRequest, model: type[Model]) -> str:
    given = request.GET.get("next", "")
    if given.startswith("/") and url_has_allowed_host_and_scheme(given, None):
        return given
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


def _counted(targets: list[Model]) -> str:
    return label_of(targets[0]) if len(targets) == 1 else f"{len(targets)} {targets[0]._meta.verbose_name_plural}"


def _preview(target: Model) -> str:
    text = (
        target.text if isinstance(target, Message) else target.prompt if isinstance(target, Exchange) else str(target)
    )
    return safe_line(text[:800], 200)
