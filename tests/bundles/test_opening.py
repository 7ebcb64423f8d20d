import re

import pytest

from bundles.models import Bundle
from bundles.services.redaction import redact_exchange
from hcom_cli.shared.text.notices import MAIL_HEADING, NUDGE, OPENING_PROMPT
from hcom_cli.transcripts.session_file import read_new
from messaging.models import Exchange
from tests.bundles.making import GITHUB_TOKEN, body, cat, create, exchange, expand, is_stored_anywhere, talk
from tests.cli.transcripts.claude_session import REFUSED, ClaudeSession
from tests.support.cast import undone


def long(text):
    return f"{text} begins. {'And so on. ' * 30}{text} ends."


def hand_off(api, to="@nova", **query):
    draft = api.get("handoffs/draft/", **query)
    bundle = body(refs=draft["refs"], extends=draft["extends"], handoff=True, agent=query.get("agent"))
    return api.post("handoffs/", {"to": [to], "text": "Over", "intent": "request", "bundle": bundle})["bundle_id"]


def points(api, bundle):
    found = {}
    for point in expand(api, bundle)["opening"]:
        found.setdefault(point["kind"], []).append(point["text"])
    return found


@pytest.fixture
def upload(luna, tmp_path):
    def send(session, api=luna):
        for entries, _ in read_new("claude", session.write(tmp_path), None):
            api.upload(*entries)

    return send


@pytest.fixture
def session(upload, nova):
    session = ClaudeSession()
    session.user(long("Task"))
    session.call("ExitPlanMode", {"plan": long("Plan")})
    session.say("Starting")
    session.user("Keep the old API")
    session.user(long("Summary"), isCompactSummary=True)
    session.todos(parse="completed", expire="in_progress")
    session.call("Bash", {"command": "npm i"}, REFUSED + "use pnpm", failed=True)
    session.call("Bash", {"command": "lint"}, "Exit code 1\nuntidy", failed=True)
    session.call("Bash", {"command": "lint"})
    session.call("Bash", {"command": "pnpm test"}, "Exit code 1\nFAIL expiry", failed=True)
    session.edit("/repo/auth.py")
    session.say(long("Answer"))
    session.ask("AskUserQuestion", {"questions": [{"question": "Which clock?"}]})
    session.say("API Error: 429", isApiErrorMessage=True)
    upload(session)
    return session


@pytest.mark.parametrize("detail", ["normal", "full", "detailed"])
def test_a_handoff_opens_with_where_the_work_stands_and_prints_no_long_text_twice(luna, nova, session, detail):
    nova.send("@luna", long("Request"), intent="request")
    bundle = hand_off(luna, detail=detail)
    assert points(nova, bundle) == {
        "task": [long("Task")],
        "words": ["Keep the old API", "use pnpm"],
        "plan": [long("Plan")],
        "todos": ["[in progress] expire"],
        "summary": [long("Summary")],
        "answer": [long("Answer")],
        "failure": ["$ pnpm test\nFAIL expiry"],
        "question": ["Which clock?"],
        "request": [long("Request")],
        "stop": ["Its last turn ended with an error: API Error: 429."],
        "file": ["/repo/auth.py"],
    }
    text = cat(nova, bundle)
    assert re.findall(r"━\n([A-Z ]+[A-Z]).*\n━", text) == ["WHERE THE WORK STANDS", "FILES", "TRANSCRIPT", "EVENTS"]
    assert [text.count(f"{name} begins") for name in ("Task", "Plan", "Summary", "Answer", "Request")] == [1] * 5
    assert detail == "detailed" or text.count("auth.py") == 1
    assert "Task ends" in cat(nova, bundle, part="transcript")


@pytest.mark.parametrize(
    ("ranges", "kinds"),
    [
        ("2:normal", "task words answer"),
        ("2:full", "task words todos answer question"),
        ("2:detailed", "task words todos answer failure question stop"),
        ("1-2:full", "task words plan todos summary answer question"),
    ],
)
def test_chosen_ranges_give_only_their_own_exchanges_at_their_own_detail(luna, session, ranges, kinds):
    bundle = create(luna, transcript=[ranges], extends=hand_off(luna))
    assert list(points(luna, bundle)) == kinds.split()
    everything = str(expand(luna, bundle))
    assert ("Summary" in everything, "Task" in everything) == (ranges == "1-2:full",) * 2
    assert ("pnpm test" in everything, "429" in everything) == (ranges == "2:detailed",) * 2


def test_a_later_handoff_has_all_that_still_stands(luna, session, upload):
    first = points(luna, hand_off(luna))
    session.user("UTC, please")
    session.call("Bash", {"command": "pnpm test"})
    session.say("It passes")
    upload(session)
    second = hand_off(luna)
    now = points(luna, second)
    assert expand(luna, second)["exchange_count"] == 1
    assert all(now[kind] == first[kind] for kind in ("task", "plan", "todos", "summary", "file"))
    assert (now["words"][-1], now["answer"], "failure" in now, "question" in now) == (
        "UTC, please",
        ["It passes"],
        False,
        False,
    )
    assert cat(luna, second, chain=True).count("Task begins") == 1


def test_a_turn_that_is_undone_after_a_handoff_is_gone_from_the_next(luna, session, upload):
    fork = session.tip
    session.user("Add a cache")
    session.todos(cache="pending")
    session.edit("/repo/cache.py")
    upload(session)
    assert "cache" in str(points(luna, hand_off(luna)))
    session.tip = fork
    session.user("Go on as before")
    upload(session)
    bundle = hand_off(luna)
    assert "cache" not in str(points(luna, bundle)) + str(expand(luna, bundle)["files"])
    assert re.findall(r"#3.*\n.*Add a cache", cat(luna, bundle, chain=True)) == [
        "#3 (undone: the user rewound this turn)\n  User: Add a cache"
    ]


def test_a_successors_handoff_has_what_it_was_handed(device, luna, nova, session):
    first = hand_off(device.start("kira"), agent="luna")
    nova.read()
    nova.upload(
        {"exchange": "1", "key": "prompt", "kind": "prompt", "text": NUDGE},
        {"exchange": "1", "key": "mail", "kind": "context", "text": f"{MAIL_HEADING}\n\n[request #9] kira:\n| Over"},
        *exchange(2),
    )
    second = hand_off(nova, "@luna")
    now = points(nova, second)
    assert expand(nova, second)["extends"] == first
    assert (now["task"], now["todos"], now["answer"]) == ([long("Task")], ["[in progress] expire"], ["answer 2"])
    assert now["words"] == ["Keep the old API", "use pnpm", "question 2"]
    assert "The task (luna #1, in the user's words)" in cat(nova, second)


def test_a_task_that_came_by_mail_is_not_called_the_users(luna, nova):
    request = nova.send("@luna", long("Review"), intent="request")["event_id"]
    mail = f"{MAIL_HEADING}\n\n[request #{request}] nova (agent):\n| {long('Review')}"
    luna.upload(
        {"exchange": "1", "key": "prompt", "kind": "prompt", "text": NUDGE},
        {"exchange": "1", "key": "mail", "kind": "context", "text": mail},
    )
    text = cat(luna, hand_off(luna))
    assert f"The task (#1, from mail, not from the user):\n    [request #{request}] nova" in text
    assert (text.count("Review begins"), "User:" in text, NUDGE in text) == (1, False, False)


def test_the_prompt_that_starts_codex_is_not_the_task_and_a_short_reply_has_its_question(luna, nova):
    luna.upload({"exchange": "0", "key": "prompt", "kind": "prompt", "text": OPENING_PROMPT})
    luna.upload(*exchange(1, "It works. Shall I add a cache?"), *exchange(2))
    text = cat(luna, hand_off(luna), part="opening")
    assert "The task (#2, in the user's words):\n    question 1" in text
    assert "  #3 (asked: Shall I add a cache?): question 2" in text
    assert "joined" not in text


def test_a_small_budget_keeps_the_task_and_the_last_answer_and_no_events(luna, nova):
    for number in range(1, 31):
        luna.upload(*exchange(number, long(f"Answer {number}") * 3, edits=[f"/repo/m{number}.py"] * (number <= 25)))
    text = cat(luna, hand_off(luna), budget=1500)
    assert len(text.encode()) <= 6000
    assert all(wanted in text for wanted in ("question 1\n", long("Answer 30") * 3, "m1.py", "m25.py"))
    assert '"type"' not in text


@pytest.mark.parametrize("budget", [300, 500, 1000, 4000])
def test_a_budget_cuts_the_opening_last_and_its_task_and_answer_never(luna, session, upload, budget):
    for number in range(40):
        session.user(long(f"Remark {number}"))
        session.say(long(f"Reply {number}"))
    upload(session)
    text = cat(luna, hand_off(luna), budget=budget)
    assert len(text.encode()) <= 4 * budget
    assert all(wanted in text for wanted in ("Task begins", "Reply 39 begins", "Reply 39 ends", "--part opening"))
    assert "Reply 38" not in text


def test_the_opening_is_masked_and_a_redaction_reaches_it(luna, session, upload):
    session.call("ExitPlanMode", {"plan": f"Push with {GITHUB_TOKEN}"})
    session.call("Bash", {"command": "push"}, REFUSED + f"use {GITHUB_TOKEN}", failed=True)
    upload(session)
    hand_off(luna)
    talk(luna, 3, 3)
    later = hand_off(luna)
    assert points(luna, later)["plan"] == ["Push with [masked]"]
    assert not is_stored_anywhere(GITHUB_TOKEN)
    redact_exchange(Exchange.objects.get(position=2))
    assert not is_stored_anywhere("Summary begins")
    assert "summary" not in points(luna, later)
    assert luna.get("handoffs/draft/")["refs"]["transcript"] == []


def test_an_export_carries_the_opening(luna, nova, session):
    with undone():
        nova.send("@luna", "Status?", intent="request")
        hand_off(luna)
        bundle = hand_off(luna)
        expected, export = points(luna, bundle), luna.call("GET", f"bundles/{bundle}/export/").content
    assert luna.call("POST", "bundles/import/", export).status_code < 300
    assert points(luna, bundle) == expected


def test_a_bundle_from_before_openings_has_none(luna, session):
    bundle = create(luna, transcript=["1-2:full"])
    Bundle.objects.update(opening=None)
    text = cat(luna, bundle)
    assert "STANDS" not in text
    assert f"User: {long('Task')}" in text


def test_a_bundle_warns_of_what_could_not_be_read(luna):
    luna.upload(*exchange(1), {"exchange": "1", "key": "x", "kind": "unread", "text": "a damaged line"})
    made = luna.post("bundles/", body(transcript=["1:normal"]))
    assert made["warnings"] == ["Some of the session's file could not be read: a damaged line (1)."]
    assert points(luna, made["bundle_id"])["unread"] == ["a damaged line (1)"]


def test_the_page_shows_the_opening_first_and_marks_undone_turns(luna, session, upload, client, django_user_model):
    fork = session.tip
    session.user("Add a cache")
    session.tip = fork
    session.user("<script>alert(1)</script>")
    upload(session)
    client.force_login(django_user_model.objects.create_user("ana"))
    page = client.get(f"/bundles/{hand_off(luna)}/").content.decode()
    places = [page.index(text) for text in ("Task begins", "[in progress] expire", "What happened", ">undone<")]
    assert places == sorted(places)
    assert "<script>alert" not in page
