import json
import re

import pytest

from bundles.models import Bundle, BundleEvent
from tests.bundles.making import talk
from tests.support.pages import fill, html_of, link, logged_in, make_bundle


@pytest.fixture
def member(device):
    return logged_in("member")


def test_a_member_reads_a_transcript_only_through_a_bundle(member, luna, nova):
    made = fill(luna, nova)
    assert "Exchange 1" in html_of(member, f"/bundles/{made['bundle']}/")
    assert "Transcript, exchange" not in html_of(member, "/search/?q=hello&type=&agent=")
    assert {member.get(f"/agents/luna/transcript/{below}").status_code for below in ("", "1/")} == {403}


def test_a_large_bundle_is_paged_and_a_large_file_has_pages_of_its_own(member, luna):
    files = {"big": "".join(f"line_{number} = 1\n" for number in range(1, 5001))}
    made = make_bundle(
        luna, "Large", refs={"events": ["900000"]}, **files, **{f"f{number}": "x" for number in range(30)}
    )
    first = html_of(member, f"/bundles/{made}/")
    assert "1–25 of 31 files" in first
    assert "Events not found: 900000" in first
    assert "line_1" not in first
    assert "f29.py" in html_of(member, f"/bundles/{made}/{link(first, 'Next').partition('#')[0]}")
    assert "line_5000" in html_of(member, f"{link(first, 'Show the saved text')}?lines=4801")


@pytest.mark.parametrize("odd", [7, {"a": 1}, None, "<b>"])
def test_an_imported_event_is_shown_whatever_it_holds_and_links_to_nothing_here(member, luna, odd):
    made = make_bundle(luna, "From afar", refs={"events": ["1-900000"]})
    data = dict.fromkeys(("text", "delivered_to", "from", "title"), odd)
    event = {"id": 5, "timestamp": "2020-01-02T03:04:05Z", "type": "message", "instance": "afar", "data": data}
    Bundle.objects.update(imported=True)
    BundleEvent.objects.update(event=None, frozen=json.dumps(event))
    html = html_of(member, f"/bundles/{made}/")
    assert "2 Jan 2020" in html
    assert "/messages/5/" not in html and "<b>" not in html


def test_a_later_part_of_a_bundle_has_its_own_events_in_order(member, luna, nova):
    sent = [luna.send("@nova", "word " * 1000)["event_id"] for _ in range(27)]
    made = make_bundle(luna, "Talk", refs={"events": [f"{sent[0]}-{sent[-1]}"]})
    html = html_of(member, f"/bundles/{made}/?events=26")
    assert re.findall(r'class="event" id="e(\d+)"', html) == [str(event_id) for event_id in sent[25:]]
    assert html.count("cut short on this page") == 2


def test_an_agent_has_a_tab_of_its_own_bundles(member, luna, nova):
    make_bundle(luna, "By luna")
    make_bundle(nova, "By nova")
    assert re.findall(r"By \w+", html_of(member, "/agents/luna/bundles/")) == ["By luna"]


def test_what_a_bundles_page_cuts_of_an_exchange_or_its_opening_has_a_page_of_its_own(member, luna):
    talk(luna, 1, 1, answer="word " * 4000 + "THE MIDDLE" + " word" * 4000)
    html = html_of(member, f"/bundles/{make_bundle(luna, 'Long', refs={'transcript': ['1:detailed']})}/")
    assert "THE MIDDLE" not in html
    for label in ("Show it whole", "Show all of it"):
        assert "THE MIDDLE" in html_of(member, link(html, label))
