import pytest

from tests.support.pages import html_of, link, logged_in, message_ids


@pytest.fixture
def member(device):
    return logged_in("member")


def test_a_long_thread_is_paged_both_ways_without_gaps(member, luna, nova):
    sent = [luna.send("@nova", thread="long")["event_id"] for _ in range(65)]
    pages = [html_of(member, "/threads/long/")]
    while older := link(pages[0], "Older messages"):
        pages.insert(0, html_of(member, f"/threads/long/{older}"))
    assert [len(message_ids(page)) for page in pages] == [5, 30, 30]
    assert [event_id for page in pages for event_id in message_ids(page)] == sent
    assert message_ids(html_of(member, f"/threads/long/{link(pages[0], 'Newer messages')}")) == message_ids(pages[1])
    assert not link(pages[-1], "Newer messages")
