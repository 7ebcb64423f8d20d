from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from hcomsite.ops.pruning import prune
from messaging import limits
from messaging.lib.errors import Refused
from messaging.models import Approval, Event, IdempotencyRecord
from messaging.services.enrolment import assign_device, invite
from messaging.services.statuses import expire_statuses
from tests.support.api import Api

QUESTIONS = [
    {"text": "Which database?", "options": [{"label": "SQLite"}, {"label": "PostgreSQL", "description": "Shared"}]},
    {"text": "Which checks?", "options": [{"label": "Lint"}, {"label": "Types"}], "multiple": True},
]


def ask(agent, text="make deploy", **fields):
    return agent.post("approvals/", {"kind": "command", "text": text, **fields})["id"]


def status_of(agent):
    found = agent.get(f"agents/{agent.name}/")
    return found["status"], found["status_detail"]


def approve_as(user, key):
    browser = Client()
    browser.force_login(user)
    return browser.post(f"/api/v1/approvals/{key}/approve/", {}, "application/json").status_code


def test_an_agent_is_blocked_until_the_last_of_its_approvals_is_answered(device, luna):
    first, second = ask(luna, "make one"), ask(luna, "make two")
    luna.report("active", context="tool:Read")
    luna.report("listening")
    device.start("luna")
    assert status_of(luna) == ("blocked", "make one")
    device.post(f"approvals/{first}/approve/")
    assert status_of(luna) == ("blocked", "make two")
    device.post(f"approvals/{second}/deny/", {"reason": "Not today"})
    assert status_of(luna) == ("active", "")
    assert luna.get(f"approvals/{first}/")["state"] == "approved"
    assert luna.get(f"approvals/{second}/")["reason"] == "Not today"
    assert device.get("approvals/")["results"] == []


def test_time_neither_approves_nor_unblocks(device, luna, monkeypatch):
    key, later = ask(luna), timezone.now() + timedelta(days=30)
    monkeypatch.setattr(timezone, "now", lambda: later)
    expire_statuses()
    prune(later)
    assert status_of(luna) == ("blocked", "make deploy")
    assert luna.get(f"approvals/{key}/")["state"] == "open"


def test_the_first_answer_wins_and_is_logged_once(device, luna):
    key = ask(luna)
    for _ in range(2):
        device.post(f"approvals/{key}/deny/", {"reason": "No"}, **{"Hcom-User": "sam"})
    assert "already denied by sam" in device.refused(f"approvals/{key}/approve/", {})["detail"]
    assert luna.post(f"approvals/{key}/withdraw/")["state"] == "denied"
    (logged,) = device.get("events/", action=["approved", "denied", "withdrawn"])["results"]
    facts = {"approval": key, "detail": "make deploy", "by": f"sam on {device.device_id}", "reason": "No"}
    assert (logged["instance"], logged["data"]) == ("luna", {"action": "denied", **facts})


@pytest.mark.parametrize("how", ["withdraw", "stop", "failure", "take-over"])
def test_a_question_that_nobody_waits_on_any_more_cannot_be_approved(device, luna, how):
    key = ask(luna)
    {
        "withdraw": lambda: luna.post(f"approvals/{key}/withdraw/"),
        "stop": luna.stop,
        "failure": lambda: luna.report("failed", detail="rate limit"),
        "take-over": lambda: device.start("luna", take_over=True),
    }[how]()
    assert luna.get(f"approvals/{key}/")["state"] == "withdrawn"
    assert status_of(luna)[0] != "blocked"
    assert device.refused(f"approvals/{key}/approve/", {})["code"] == "already_closed"


def test_no_agent_narrow_token_or_other_device_can_answer(device, other_device, luna, nova):
    key = ask(luna)
    narrow = [Api(device.post("tokens/", scope)["token"], None) for scope in ({"agent": "luna"}, {"bot": "ci"})]
    for caller in (luna, nova, other_device, *narrow):
        for answer in ("approve", "deny"):
            assert caller.refused(f"approvals/{key}/{answer}/", {})["status"] == 403
    assert other_device.get("approvals/")["results"] == []
    assert other_device.refused(f"approvals/{key}/")["status"] == 403


def test_only_the_account_that_a_device_belongs_to_answers_in_the_browser(device, luna):
    owner, second_superuser = User.objects.create_superuser("owner"), User.objects.create_superuser("admin")
    sam = User.objects.create_user("sam")
    enrolled = Api(invite(5, "sam"), None).post("enrolments/")
    owners, sams = ask(luna), ask(Api(enrolled["token"], enrolled["device"]).start("kira"))
    assert [approve_as(user, owners) for user in (sam, second_superuser, owner)] == [403, 403, 200]
    assert [approve_as(user, sams) for user in (owner, second_superuser, sam)] == [403, 403, 200]
    assert [one["account"] for one in device.get("devices/")["results"]] == ["owner", "sam"]


def test_a_device_that_enrolled_earlier_can_be_assigned(device, other_device):
    sam, kira = User.objects.create_user("sam"), other_device.start("kira")
    key = ask(kira)
    assert approve_as(sam, key) == 403
    call_command("assign", other_device.device_id.lower(), "sam", stdout=StringIO())
    assert approve_as(sam, key) == 200
    call_command("assign", other_device.device_id, "--nobody", stdout=StringIO())
    assert approve_as(sam, ask(kira)) == 403
    with pytest.raises(Refused, match="always belongs"):
        assign_device(device.device_id, "sam")
    with pytest.raises(Refused, match="No active account"):
        invite(5, "smA")


def test_questions_need_an_answer_each(device, luna):
    key = ask(luna, "", kind="question", questions=QUESTIONS)
    assert status_of(luna) == ("blocked", "Which database?")
    for answers in ([], [["SQLite"]], [["SQLite"], [" "]], [["SQLite", "PostgreSQL"], ["Lint"]]):
        assert device.refused(f"approvals/{key}/approve/", {"answers": answers})["code"] == "bad_answer"
    answers = [["Neither: use files"], ["Lint", "Types"]]
    device.post(f"approvals/{key}/approve/", {"answers": answers})
    assert luna.get(f"approvals/{key}/")["answers"] == answers
    assert device.refused(f"approvals/{ask(luna)}/approve/", {"answers": answers})["code"] == "bad_answer"


def test_a_long_command_is_kept_whole_or_refused(luna):
    command = "echo " + "a " * 5000 + "; rm -rf ~"
    found = luna.get(f"approvals/{ask(luna, command)}/")
    assert (found["text"], found["summary"][-3:]) == (command, "...")
    assert luna.refused("approvals/", {"kind": "command", "text": "a" * limits.APPROVAL_BYTES})["status"] == 413
    assert luna.refused("approvals/", {"kind": "command", "title": "Harmless"})["code"] == "invalid"


def test_what_was_left_unmasked_for_the_person_is_in_no_log_and_is_erased_with_the_answer(device, luna):
    password = "".join(["Xk4", "&Qz", "7;Lm", "9"])
    body = {"kind": "command", "text": f"DB_PASSWORD='{password}' make migrate"}
    first, retried = (luna.post("approvals/", body, **{"Idempotency-Key": "k"}) for _ in range(2))
    assert (first, first["text"]) == (retried, body["text"])
    device.post(f"approvals/{first['id']}/approve/")
    assert password not in str([list(model.objects.values()) for model in (Approval, Event, IdempotencyRecord)])


def test_pruning_takes_a_closed_approval_with_its_event(device, luna):
    device.post(f"approvals/{ask(luna)}/approve/")
    prune(timezone.now())
    assert not Approval.objects.exists()
