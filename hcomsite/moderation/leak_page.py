"""The page on which a moderator pastes a text, sees what holds it, and redacts it. The text is only ever POSTed."""

from collections import Counter
from typing import Any, NamedTuple

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import quote
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters

from bundles.models import Bundle, BundleChange, BundleEvent, BundleFile, Content
from bundles.selectors.holders import holders_of
from hcom_cli.shared.text.terminal import safe_line
from hcomsite.moderation.form import ReasonForm
from hcomsite.moderation.removal import Removal, remove_leak
from hcomsite.moderation.scanning import scan, whole_store
from messaging.lib.errors import Refused
from messaging.models import Step
from messaging.redaction.leak import Leak
from messaging.selectors.messages import REDACTION_MARK

_MOST_LISTED_OF_A_KIND = 200
_MOST_HOLDERS_NAMED = 3
_CONTEXT_LENGTH = 60
_KINDS = {
    "Step": "commands, answers and edits in transcripts",
    "Exchange": "prompts",
    "Event": "commands, statuses and other events in the log",
    "Content": "saved files, diffs, commits and exchanges",
    "BundleFile": "names of saved files",
    "BundleChange": "paths in working trees",
    "BundleEvent": "events of imported bundles",
    "IdempotencyRecord": "answers kept for retries",
    "Subscription": "subscriptions, which will be ended",
}


class _TextForm(forms.Form):
    # Spelling checkers can send what is typed to their makers, and browsers keep what they may fill in again.
    text = forms.CharField(
        max_length=20_000, widget=forms.Textarea({"rows": 4, "autocomplete": "off", "spellcheck": "false"})
    )

    def clean_text(self) -> Leak:
        try:
            return Leak(self.cleaned_data["text"])
        except Refused as refusal:
            raise forms.ValidationError(refusal.detail) from None


class _Listed(NamedTuple):
    label: str
    address: str
    excerpt: str


@sensitive_post_parameters()
def leak_page(request: HttpRequest) -> HttpResponse:
    text_form = _TextForm(request.POST if request.method == "POST" else None)
    reason_form = ReasonForm(request.POST if "reason" in request.POST else None)
    # Focus would scroll the page past the records that are to be reviewed.
    reason_form.fields["reason"].widget.attrs["autofocus"] = False
    context = {**admin.site.each_context(request), "title": "Remove a leak"}
    context |= {"text_form": text_form, "reason_form": reason_form}
    if text_form.is_valid():
        leak = text_form.cleaned_data["text"]
        if reason_form.is_valid() and request.user.is_authenticated:
            try:
                reason = reason_form.cleaned_data["reason"]
                _report(request, remove_leak(leak, request.user, reason, reason_form.key_for("remove-leak")))
                return redirect("leaks")
            except Refused as refusal:
                reason_form.add_error(None, f"The removal is not finished. {refusal.detail} {refusal.hint}")
        context |= _findings(leak)
    return render(request, "admin/leaks.html", context)


def _report(request: HttpRequest, removal: Removal) -> None:
    records = f"{removal.records:,} record{'' if removal.records == 1 else 's'}"
    messages.success(request, f"Done and logged: redacted {records}. If the text is a credential, replace it too.")
    if removal.shortfall:
        advice = "Remove the same text again to finish."
        messages.warning(request, f"The database's files may still hold the text: {removal.shortfall}. {advice}")


def _findings(leak: Leak) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    listed: dict[str, list[_Listed]] = {}
    for record, values, _ in scan(leak, whole_store()):
        meta = record._meta
        kind = _KINDS.get(type(record).__name__, str(meta.verbose_name_plural))
        counts[kind] += 1
        if counts[kind] <= _MOST_LISTED_OF_A_KIND:
            address = reverse(f"admin:{meta.app_label}_{meta.model_name}_change", args=[quote(record.pk)])
            label, _ = leak.redact(_label(record, values))
            listed.setdefault(kind, []).append(_Listed(label, address, _excerpt(values)))
    kinds = [(kind, count, listed[kind], count - len(listed[kind])) for kind, count in counts.items()]
    return {"is_searched": True, "total": counts.total(), "kinds": kinds}


def _label(record: Model, values: dict[str, Any]) -> str:
    if isinstance(record, Content):
        return _holders(record)
    columns = ", ".join(name.replace("_", " ") for name in values)
    if isinstance(record, Step):
        return f"exchange {record.exchange.position} of {record.exchange.agent}: {columns}"
    if isinstance(record, BundleChange | BundleEvent | BundleFile):
        return f"in {record.bundle_id}"
    if isinstance(record, Bundle):
        return f"{record.pk}: {columns}"
    return f"{record._meta.verbose_name} {str(record.pk)[:16]}: {columns}"


def _holders(content: Content) -> str:
    named = holders_of(content, _MOST_HOLDERS_NAMED + 1)
    more = " and more" if len(named) > _MOST_HOLDERS_NAMED else ""
    return ", ".join(named[:_MOST_HOLDERS_NAMED]) + more or "an upload that no bundle holds"


def _excerpt(values: dict[str, Any]) -> str:
    """The text around the first mark, as it will be."""
    value = next(iter(values.values()))
    before, mark, after = (value.decode() if isinstance(value, bytes) else str(value)).partition(REDACTION_MARK)
    lead = f"…{before[-_CONTEXT_LENGTH:]}" if len(before) > _CONTEXT_LENGTH else before
    tail = f"{after[:_CONTEXT_LENGTH]}…" if len(after) > _CONTEXT_LENGTH else after
    return safe_line(lead + mark + tail)
