from django.utils.html import strip_tags

from tests.support.pages import html_of, link, message_ids


def test_a_long_thread_is_paged_both_ways_without_gaps(member, luna, nova):
    sent = [luna.send("@nova", thread="long")["event_id"] for _ in range(65)]
    pages = [html_of(member, "/threads/long/")]
    while older := link(pages[0], "Older messages"):
        pages.insert(0, html_of(member, f"/threads/long/{older}"))
    assert [len(message_ids(page)) for page in pages] == [5, 30, 30]
    assert [event_id for page in pages for event_id in message_ids(page)] == sent
    assert message_ids(html_of(member, f"/threads/long/{link(pages[0], 'Newer messages')}")) == message_ids(pages[1])
    assert not link(pages[-1], "Newer messages")


def test_threads_show_their_unread_mail_and_open_requests(member, luna, nova, kira):
    luna.send("@bigboss", thread="elsewhere")
    luna.send("@bigboss", thread="work")
    luna.send("@nova @kira", intent="request", thread="work")
    asked = luna.send("@bigboss", intent="request", thread="work")["event_id"]
    for address in ("/", "/threads/", "/threads/work/"):
        assert "work 2 unread 2 open" in strip_tags(html_of(member, address))
    member.post("/compose/", {"text": "Yes", "reply_to": asked})
    assert "work 1 unread 1 open" in strip_tags(html_of(member, "/threads/"))
