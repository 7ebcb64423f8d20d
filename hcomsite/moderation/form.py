"""The form that every moderation action goes through, from the admin's lists or from a page."""

import secrets

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from bundles.models import BundleExchange
from hcom_cli.shared.text.terminal import safe_line
from hcomsite.moderation.log import carry_out, label_of
from messaging.lib.admin.actions import ACTIONS, MOST_TARGETS
from messaging.lib.errors import Refused
from messaging.lib.pages.base import way_back
from messaging.models import Exchange, Message
from messaging.services.credentials import digest_of

_LONGEST_KEY = 18


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=1000, widget=forms.Textarea({"rows": 3, "autofocus": True}))
    key = forms.CharField(required=False, initial=secrets.token_hex, widget=forms.HiddenInput)

    def key_for(self, *what: object) -> str:
        """The same each time that this form is sent for the same thing, as it is by a double click."""
        return digest_of(repr((self.cleaned_data["key"] or secrets.token_hex(), self.cleaned_data["reason"], what)))


def moderate(request: HttpRequest, name: str) -> HttpResponse:
    if name not in ACTIONS:
        raise Http404
    action, moderator = ACTIONS[name], request.user
    targets, meta = _targets(request, action.model), action.model._meta
    back = way_back(request.GET, reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist"))
    form = ReasonForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and moderator.is_authenticated:
        try:
            carry_out(
                name, targets, moderator, form.cleaned_data["reason"], form.key_for(name, [one.pk for one in targets])
            )
        except Refused as refusal:
            form.add_error(None, f"{refusal.detail} {refusal.hint} Nothing was changed.")
        else:
            messages.success(request, f"Done and logged: {action.label.lower()} {_counted(targets)}.")
            return redirect(back)
    context = {
        **admin.site.each_context(request),
        "title": f"{action.label} {_counted(targets)}",
        "action": action,
        "targets": [(label_of(target), _preview(target)) for target in targets],
        "form": form,
        "way_back": back,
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


def _counted(targets: list[Model]) -> str:
    return label_of(targets[0]) if len(targets) == 1 else f"{len(targets)} {targets[0]._meta.verbose_name_plural}"


def _preview(target: Model) -> str:
    if isinstance(target, BundleExchange):
        return ""
    text = (
        target.text if isinstance(target, Message) else target.prompt if isinstance(target, Exchange) else str(target)
    )
    return safe_line(text[:800], 200)
