"""An exchange's page, in a transcript and in a bundle."""

import pytest

from messaging.selectors.exchange_order import items_in_order
from tests.bundles.making import create
from tests.support.pages import html_of, link, logged_in


def upload(agent, *steps):
    agent.upload(
        {"exchange": "one", "key": "prompt", "kind": "prompt", "text": "Go"},
        *({"exchange": "one", "key": str(number), **step} for number, step in enumerate(steps)),
    )


def call(command, **fields):
    return {"kind": "tool", "tool": "Bash", "command": command, **fields}


def say(text):
    return {"kind": "text", "text": text}


@pytest.fixture
def staff(device):
    return logged_in("staff", is_staff=True)


@pytest.fixture(params=["transcript", "bundle"])
def address(request, luna):
    if request.param == "transcript":
        return lambda: "/agents/luna/transcript/1/"
    return lambda: f"/bundles/{create(luna, transcript=['1:detailed'])}/exchanges/1/"


def test_talk_calls_and_diffs_show_in_the_order_that_they_happened(luna, staff, address):
    edit = [{"file": "a.py", "diff": "+step-3"}]
    words, plan = {"kind": "words", "text": "step-5"}, {"kind": "plan", "text": "step-7"}
    upload(luna, say("step-0\n\nstep-1"), call("step-2", edits=edit), say("step-4"), words, call("step-6"), plan)
    html = html_of(staff, address())
    places = [html.index(f"step-{number}") for number in range(8)]
    assert places == sorted(places)


def test_a_late_failure_and_the_end_of_long_output_show_and_the_rest_can_be_opened(luna, staff, address):
    calls = [call(f"run-{number}") for number in range(1, 161)]
    calls[54] = call("pytest", is_error=True, output=f"{'.' * 20_000} walrus {'.' * 20_000} 1 FAILED")
    calls[154] = call("lint", is_error=True)
    upload(luna, *calls)
    page = address()
    html = html_of(staff, page)
    assert "1 FAILED" in html and "walrus" not in html
    assert "walrus" in html_of(staff, page + link(html, "Show all of it"))
    assert "run-160" in html_of(staff, page + link(html, "step 155"))
    assert "run-160" in html_of(staff, f"{page}?mark=160")


def test_short_views_show_the_55th_of_60_calls_failing_and_what_killed_a_turn(luna, staff):
    upload(luna, *(call("make", is_error=n == 55) for n in range(1, 61)), {"kind": "error", "text": "Overloaded"})
    bundle = create(luna, transcript=["1:detailed"])
    for page in ("/agents/luna/", "/agents/luna/transcript/", f"/bundles/{bundle}/"):
        html = html_of(staff, page)
        assert 'removed">failed' in html and "Overloaded" in html, page


@pytest.mark.parametrize("order", [[], ["text:99", "tools", "tools"], ["text:x", "nothing", "text:" + "9" * 5000]])
def test_nothing_is_lost_with_no_order_or_a_wrong_one(order):
    exchange = {"action": "One\n\nTwo", "tools": [{"name": "Bash"}], "order": order}
    assert sorted(items_in_order(exchange)) == [("text", "One\n\nTwo"), ("tools", {"name": "Bash"})]
