import json
import re
from html import unescape

import pytest

from bundles.models import Bundle, BundleEvent
from tests.support.pages import fill, html_of, logged_in


@pytest.fixture
def member(device):
    return logged_in("member")


def ids_in(html):
    return [int(found) for found in re.findall(r'<article class="message[^"]*" id="m(\d+)"', html)]


def link(html, label):
    found = re.search(rf'href="([^"]*)">{label}<', html)
    return found and unescape(found[1])


def bundle(agent, title, extends=None, refs=None, **files):
    snapshots = [{"path": f"{name}.py", "text": text} for name, text in files.items()]
    body = {"title": title, "description": "Why", "extends": extends, "refs": refs or {}, "snapshots": snapshots}
    return agent.post("bundles/", body)["bundle_id"]


def test_an_empty_store_says_how_to_connect_an_agent(member):
    assert "hcom claude" in html_of(member, "/")


def test_home_lists_unanswered_requests_oldest_first(member, luna, nova):
    first, _, _ = (luna.send("@nova", f"Task {number}", intent="request")["event_id"] for number in range(3))
    nova.send("", "Done", reply_to=first)
    assert re.findall(r"Task \d", html_of(member, "/")) == ["Task 1", "Task 2"]


def test_a_long_thread_is_paged_both_ways_without_gaps(member, luna, nova):
    sent = [luna.send("@nova", thread="long")["event_id"] for _ in range(65)]
    pages = [html_of(member, "/threads/long/")]
    while older := link(pages[0], "Older messages"):
        pages.insert(0, html_of(member, f"/threads/long/{older}"))
    assert [len(ids_in(page)) for page in pages] == [5, 30, 30]
    assert [event_id for page in pages for event_id in ids_in(page)] == sent
    assert ids_in(html_of(member, f"/threads/long/{link(pages[0], 'Newer messages')}")) == ids_in(pages[1])
    assert not link(pages[-1], "Newer messages")


def test_a_long_message_is_cut_in_lists_and_whole_on_its_own_page(member, luna, nova):
    sent = luna.send("@nova", "word " * 200_000 + "the end")["event_id"]
    listed = html_of(member, "/messages/")
    assert len(listed) < 20_000
    assert "Show the whole message" in listed
    assert "the end" in html_of(member, f"/messages/{sent}/")


def test_a_message_outside_any_thread_is_shown_in_its_reply_chain_and_under_its_agents(member, luna, nova, kira):
    first = luna.send("@nova")["event_id"]
    second = nova.send("", reply_to=first)["event_id"]
    aside = kira.send("@nova")["event_id"]
    third = luna.send("", reply_to=second)["event_id"]
    assert ids_in(html_of(member, f"/messages/{second}/")) == [first, second, third]
    assert ids_in(html_of(member, "/agents/luna/")) == [third, second, first]
    assert ids_in(html_of(member, "/messages/?from=kira&mention=&intent=")) == [aside]


def test_a_member_reads_a_transcript_only_through_a_bundle(member, luna, nova):
    made = fill(luna, nova)
    assert "Exchange 1" in html_of(member, f"/bundles/{made['bundle']}/")
    assert "Transcript, exchange" not in html_of(member, "/search/?q=hello&type=&agent=")
    assert {member.get(f"/agents/luna/transcript/{below}").status_code for below in ("", "1/")} == {403}


def test_a_large_bundle_is_paged_and_a_large_file_has_pages_of_its_own(member, luna):
    files = {"big": "".join(f"line_{number} = 1\n" for number in range(1, 5001))}
    made = bundle(luna, "Large", refs={"events": ["900000"]}, **files, **{f"f{number}": "x" for number in range(30)})
    first = html_of(member, f"/bundles/{made}/")
    assert "1–25 of 31 files" in first
    assert "Events not found: 900000" in first
    assert "line_1" not in first
    assert "f29.py" in html_of(member, f"/bundles/{made}/{link(first, 'Next').partition('#')[0]}")
    assert "line_5000" in html_of(member, f"{link(first, 'Show the saved text')}?lines=4801")


@pytest.mark.parametrize("odd", [7, {"a": 1}, None, "<b>"])
def test_an_imported_event_is_shown_whatever_it_holds_and_links_to_nothing_here(member, luna, odd):
    made = bundle(luna, "From afar", refs={"events": ["1-900000"]})
    data = dict.fromkeys(("text", "delivered_to", "from", "title"), odd)
    event = {"id": 5, "timestamp": "2020-01-02T03:04:05Z", "type": "message", "instance": "afar", "data": data}
    Bundle.objects.update(imported=True)
    BundleEvent.objects.update(event=None, frozen=json.dumps(event))
    html = html_of(member, f"/bundles/{made}/")
    assert "2 Jan 2020" in html
    assert "/messages/5/" not in html and "<b>" not in html


def test_a_chain_shows_its_branches_and_what_each_step_changed(member, luna):
    root = bundle(luna, "Root", kept="same\n", edited="old\n", gone="x\n")
    bundle(luna, "Branch", root)
    middle = bundle(luna, "Middle", root, kept="same\n", edited="new\n", fresh="y\n")
    bundle(luna, "Leaf", middle)
    html = html_of(member, f"/bundles/{middle}/chain/")
    assert re.findall(r'class="title"[^>]*>(\w+)<', html) == ["Root", "Branch", "Middle", "Leaf"]
    step = html.partition('id="here"')[2].partition("</article>")[0]
    changes = re.findall(r'class="pill (\w+)">\1</span>.*?(\w+)\.py', step)
    assert changes == [("changed", "edited"), ("added", "fresh"), ("dropped", "gone")]
    assert "-old" in step and "+new" in step and "1 file unchanged" in step


def test_a_long_chain_is_shown_near_one_bundle_with_ways_on(member, luna):
    chain = [None]
    for number in range(40):
        chain.append(bundle(luna, f"Step{number}", chain[-1]))
    html = html_of(member, f"/bundles/{chain[16]}/chain/")
    assert "26 bundles" in html and "5 earlier steps" in html and "The chain goes on" in html


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/threads/none/", 404, "no thread"),
        ("/agents/lnua/", 404, "Did you mean luna?"),
        ("/agents/a%00b/", 404, "NUL"),
        ("/bundles/abc/", 404, "Bundle not found"),
        (f"/messages/{10**30}/", 404, "no message"),
        ("/events/?colour=red", 400, "no filter"),
        ("/events/?before=x", 400, "whole number"),
        ("/search/?q=a&type=x", 400, "Choose from"),
        ("/nowhere/", 404, "no such page"),
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(member, luna, address, status, cause):
    response = member.get(address)
    assert response.status_code == status
    assert cause in response.text
