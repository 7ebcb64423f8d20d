import pytest

from tests.support.pages import html_of, logged_in, message_ids


@pytest.fixture
def member(device):
    return logged_in("member")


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
    assert message_ids(html_of(member, f"/messages/{second}/")) == [first, second, third]
    assert message_ids(html_of(member, "/agents/luna/")) == [third, second, first]
    assert message_ids(html_of(member, "/messages/?from=kira&mention=&intent=")) == [aside]
