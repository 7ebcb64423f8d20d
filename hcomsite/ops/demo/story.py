"""A made-up afternoon: luna finds a bug, nova reviews the fix, kira tries another way, and a person steps in."""

from django.contrib.auth.models import User

from hcomsite.ops.demo import checkout as code
from hcomsite.ops.demo.stage import Player, edit, run, saved, working_tree
from messaging.callers import Caller
from messaging.selectors.events import last_event_id
from messaging.services.sending import send_message

_THREAD = "token-refresh"
_SESSIONS, _TESTS = "shop/auth/sessions.py", "tests/test_sessions.py"
_MIGRATION = "migrations/0042_token_successor.sql"


def tell_story(device_id: str, person: User) -> None:
    luna, nova, kira = (Player(device_id, *one) for one in (("luna", "claude"), ("nova", "codex"), ("kira", "gemini")))
    task = "Customers say that they get logged out when the shop is open in two tabs. Can you find out why?"
    asked = send_message(Caller.for_user(person), to=["@luna"], text=task, intent="request", thread=_THREAD)
    finding = _find_the_cause(luna, asked["event_id"])
    fix, review = _fix(luna, finding)
    _try_another_way(kira, finding)
    _review(nova, luna, fix, review)
    _wrap_up(luna, nova, kira, Caller(device_id))


def _find_the_cause(luna: Player, task_id: int) -> str:
    luna.read()
    log = "14:02:11.204 POST /auth/refresh 200\n14:02:11.219 POST /auth/refresh 401 Expired"
    luna.work(
        "Find out why customers get logged out with two tabs open.",
        [run("grep -B1 ' 401 ' logs/web.log | tail -2", log), edit(_TESTS, "", code.TESTS)],
        "The two refreshes are 15 ms apart. The first deletes the token, so the second is told that it has expired.",
    )
    failure = "FAILED tests/test_sessions.py::test_two_tabs_get_the_same_token - Expired\n1 failed in 0.21s"
    luna.work("Confirm it with a test.", [run(f"pytest {_TESTS} -q", failure, 1)], "The test fails as the logs do.")
    bundle = {
        "title": "Why two tabs log each other out",
        "description": "`refresh()` deletes a token as soon as it is used. When two tabs refresh together, the "
        "slower one presents a deleted token and is logged out. A failing test shows it.",
        "refs": {"transcript": ["1-2:full"], "events": [f"{task_id}-{last_event_id()}"]},
        "snapshots": [
            saved(_SESSIONS, code.SESSIONS, line_ranges=[[20, 21]]),
            saved(_TESTS, code.TESTS, git_status="untracked"),
        ],
    }
    text = (
        "Found it: a race in `refresh()`. The first tab deletes the token that the second is about to use.\n\n"
        "```python\ntokens.delete(token)  # the other tab still holds this one\n"
        "return tokens.create(token.user_id, now() + LIFETIME)\n```"
    )
    return luna.hand_over("@bigboss", text, bundle, intent="ack", reply_to=task_id)["bundle_id"]


def _fix(luna: Player, finding: str) -> tuple[str, int]:
    first_event = last_event_id() + 1
    luna.work(
        "Let the old token live for ten more seconds, and give both tabs the same successor.",
        [
            edit(_SESSIONS, code.SESSIONS, code.SESSIONS_WITH_GRACE),
            edit(_MIGRATION, "", code.MIGRATION),
            run(f"pytest {_TESTS} -q", "1 passed in 0.19s"),
            run("pytest -q", "214 passed in 6.80s"),
        ],
        "A used token now remembers its **successor** for ten seconds. All 214 tests pass.",
    )
    bundle = {
        "title": "A grace period for refreshed tokens",
        "description": "A used token now lasts **10 more seconds** and returns the same successor each time, so two "
        "tabs end up with one token.\n\n### Still open\n\n- Nothing locks the row between `find` and `save`.\n"
        "- The migration has not run on staging.",
        "extends": finding,
        "handoff": True,
        "tree": working_tree(
            {_SESSIONS: code.SESSIONS},
            {
                "Show that two tabs log each other out": {_TESTS: code.TESTS},
                "Give a used token ten more seconds\n\nBoth tabs then get the same successor.": {
                    _SESSIONS: code.SESSIONS_WITH_GRACE
                },
            },
            {_MIGRATION: code.MIGRATION},
        ),
        "refs": {"transcript": ["2:normal", "3:detailed"], "events": [f"{first_event - 1}-{last_event_id()}"]},
        "snapshots": [
            saved(_SESSIONS, code.SESSIONS_WITH_GRACE),
            saved(_TESTS, code.TESTS),
            saved(_MIGRATION, code.MIGRATION, git_status="untracked"),
            saved(".env", "DATABASE_URL=postgresql://localhost/shop\n"),
        ],
    }
    text = "Please review the fix. I am least sure about two refreshes that arrive in the same millisecond."
    sent = luna.hand_over("@nova", text, bundle, intent="request", thread=_THREAD)
    return sent["bundle_id"], sent["event_id"]


def _try_another_way(kira: Player, finding: str) -> None:
    kira.work(
        "Could the browser avoid the second refresh altogether?",
        [edit("web/src/session.ts", "", code.BROWSER), run("npm test", "Tests: 58 passed, 58 total")],
        "Yes: with a Web Lock only one tab refreshes. It does not help the mobile app.",
    )
    bundle = {
        "title": "Let only one tab refresh",
        "description": "Another way: tabs take a Web Lock before they refresh. It halves the calls, but the mobile "
        "app would still need the fix on the server.",
        "extends": finding,
        "refs": {"transcript": ["1:detailed"]},
        "snapshots": [saved("web/src/session.ts", code.BROWSER, git_status="untracked"), saved(_TESTS, code.TESTS)],
    }
    kira.hand_over("@luna", "A fix in the browser, to go with yours.", bundle, thread="web-client")


def _review(nova: Player, luna: Player, fix: str, request_id: int) -> None:
    nova.read()
    nova.work(
        "Review luna's grace period, and try it under real concurrency.",
        [
            edit(_TESTS, code.TESTS, code.TESTS_WITH_THREADS),
            run(f"pytest {_TESTS} -q", "assert 3 == 1\n1 failed, 1 passed in 0.34s", 1),
            edit(_SESSIONS, code.SESSIONS_WITH_GRACE, code.SESSIONS_WITH_LOCK),
            run("pytest -q", "215 passed in 7.02s"),
        ],
        "Eight refreshes at once made three tokens. Locking the row brings that to one.",
    )
    bundle = {
        "title": "Lock the token while it is refreshed",
        "description": "The grace period holds, but refreshes at the same moment each made a successor. The row is "
        "now locked for the swap, and a threaded test covers it.",
        "extends": fix,
        "refs": {"transcript": ["1:detailed"], "events": [str(request_id)]},
        "snapshots": [
            saved(_SESSIONS, code.SESSIONS_WITH_LOCK, committed=code.SESSIONS_WITH_GRACE),
            saved(_TESTS, code.TESTS_WITH_THREADS, committed=code.TESTS),
            saved(_MIGRATION, code.MIGRATION, git_status="untracked"),
        ],
    }
    text = (
        "You were right to doubt it. I added a row lock.\n\n| 8 refreshes at once | Tokens made |\n|---|--:|\n"
        "| Grace period alone | 3 |\n| With the lock | 1 |"
    )
    nova.hand_over("@luna", text, bundle, intent="ack", reply_to=request_id)
    luna.read()


def _wrap_up(luna: Player, nova: Player, kira: Player, script: Caller) -> None:
    send_message(
        script, to=["@all"], text="Build 1482 passed on `fix/token-refresh`.", alias="ci", thread="release-2-4"
    )
    for player in (luna, nova, kira):
        player.read()
    question = "The fix is ready. May I run migration `0042` on staging? It adds one nullable column to `tokens`."
    luna.say("@bigboss", question, intent="request", thread=_THREAD)
    nova.say("@kira", "Can you add the two-tab fix to the release notes?", intent="request", thread="release-2-4")
    luna.say("@nova", "I am leaving `sessions.py` alone from here, so it is yours.")
    luna.become("active", "pytest tests/ -q")
    nova.become("listening")
    kira.become("blocked", "Wants to run npm publish")
