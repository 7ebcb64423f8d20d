from django.contrib import messages as notices
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render

from hcom_cli.shared.wire.approvals import QuestionJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.pages.base import form_page
from messaging.models import Approval
from messaging.selectors.approvals import find_approval
from messaging.selectors.needs import approval_need
from messaging.services.approvals import approve, deny


@form_page
def approval(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    """One approval, whole. Home's script posts here too, and asks for JSON."""
    if request.method != "POST":
        return render(request, "messaging/approval.html", {"need": approval_need(find_approval(caller, id), caller)})
    is_script = not request.accepts("text/html")
    try:
        closed = _answer(caller, id, request.POST)
    except Refused as refusal:
        if not is_script:
            raise
        return JsonResponse({"refusal": refusal.detail}, status=refusal.status)
    if is_script:
        return JsonResponse({"next": "/"})
    notices.success(request, f"{'Answered' if closed.answers else closed.state.title()}: {closed.summary}")
    return redirect("home")


def _answer(caller: Caller, key: str, form: QueryDict) -> Approval:
    if form.get("decision") == "deny":
        return deny(caller, key, _typed(form, "reason"))
    if form.get("decision") != "approve":
        raise Refused("invalid", "Choose to approve or to deny.")
    questions = enumerate(find_approval(caller, key).content.get("questions", ()))
    return approve(caller, key, [_chosen(question, form, number) for number, question in questions])


def _chosen(question: QuestionJSON, form: QueryDict, number: int) -> list[str]:
    ticked, words = form.getlist(f"option{number}"), _typed(form, f"words{number}")
    labels = [option["label"] for place, option in enumerate(question["options"]) if str(place) in ticked]
    # A radio button cannot be unticked, so words beside one are a remark on it.
    return [f"{labels[0]} ({words})"] if labels and words and not question["multiple"] else [*labels, words]


def _typed(form: QueryDict, name: str) -> str:
    return form.get(name, "").replace("\r\n", "\n").replace("\0", "").strip()
