from django.utils.html import strip_tags

from messaging.models import Message
from tests.support.pages import html_of, link, logged_in, message_ids


def test_a_request_whose_recipient_has_stopped_says_so_and_can_be_closed(member, luna, nova):
    asked = luna.send("@nova", intent="request")["event_id"]
    assert "has stopped" not in html_of(member, "/requests/")
    nova.stop()
    luna.read()
    for address in ("/", "/requests/"):
        assert "nova queued has stopped" in strip_tags(html_of(member, address))
    for _ in range(2):
        assert member.post(f"/messages/{asked}/close/", {"next": "/requests/"}).url == f"/requests/#m{asked}"
    assert message_ids(html_of(member, "/requests/")) == []
    assert ">closed<" in html_of(member, f"/messages/{asked}/")
    assert luna.read() == [f"member closed your request #{asked}. Expect no further answer."]


def test_a_person_retracts_only_their_own_message(member, luna):
    member.post("/compose/", {"to": "luna", "text": "Deploy", "intent": "request"})
    address, other = f"/messages/{Message.objects.get().pk}/retract/", logged_in("other")
    assert address in html_of(member, "/requests/") and address not in html_of(other, "/requests/")
    assert other.post(address).status_code == 403
    assert member.post(address, {"next": "//example.com/"}).url.startswith("/inbox/")
    assert (luna.read(), message_ids(html_of(member, "/requests/"))) == ([], [])


def test_mark_read_comes_back_to_the_page_that_it_was_on(member, luna):
    oldest, *_ = [luna.send("@bigboss")["event_id"] for _ in range(31)]
    second = "/inbox/" + link(html_of(member, "/inbox/"), "Older")
    assert f'name="next" value="{second}"' in html_of(member, second)
    assert member.post("/inbox/read/", {"id": oldest, "next": second}).url == f"{second}#m{oldest}"
    assert "Mark read" not in html_of(member, second)


def test_mark_all_read_spares_later_mail_and_other_threads(member, luna):
    first, second, loose = (luna.send("@bigboss", thread=name)["event_id"] for name in ("a", "b", None))
    assert f'name="through" value="{loose}"' in html_of(member, "/inbox/")
    later = luna.send("@bigboss")["event_id"]
    member.post("/inbox/read/?thread=b", {"through": loose})
    assert message_ids(html_of(member, "/inbox/?unread=1")) == [later, loose, first]
    member.post("/inbox/read/", {"through": loose})
    assert message_ids(html_of(member, "/inbox/?unread=1")) == [later]
    assert second in message_ids(html_of(member, "/inbox/"))
