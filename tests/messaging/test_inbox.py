from datetime import timedelta

from django.db.models import F

from hcom_cli.shared.text.mail import mail_header
from messaging import limits
from messaging.models import Event


def test_looking_changes_nothing_and_a_receipt_delivers(luna, nova):
    sent = luna.send("@nova")["event_id"]
    assert nova.inbox() == nova.inbox() != []
    assert luna.get(f"messages/{sent}/")["recipients"][0]["state"] == "queued"
    assert nova.post("inbox/receipts/", {"event_ids": [sent]}) == {"delivered": 1}
    assert nova.post("inbox/receipts/", {"event_ids": [sent]}) == {"delivered": 0}
    assert (nova.inbox(), luna.get(f"messages/{sent}/")["recipients"][0]["state"]) == ([], "delivered")


def test_a_receipt_touches_no_other_agents_copy(luna, nova, kira):
    luna.send("@all")
    assert nova.read() == kira.read() == ["Hello"]


def test_mail_outlasts_a_stop(device, luna, nova):
    luna.send("@nova", "Still here")
    nova.stop()
    assert device.start("nova").read() == ["Still here"]


def test_a_backlog_comes_in_pages_oldest_first(luna, nova):
    texts = [str(number) for number in range(limits.PAGE_ROWS + 5)]
    for text in texts:
        luna.send("@nova", text)
    assert "cursor=" in nova.get("inbox/")["next"]
    assert nova.read() + nova.read() == texts


def test_a_page_of_large_messages_ends_early(luna, nova):
    for _ in range(9):
        luna.send("@nova", "x" * limits.MESSAGE_BYTES)
    for path in ("inbox/", "messages/"):
        page = nova.get(path)
        assert (len(page["results"]), bool(page["next"])) == (8, True)


def test_long_lists_page_on_under_a_host_name_that_is_not_listed(luna, nova):
    for _ in range(101):
        nova.send("@luna")
    for path, query in (("inbox/", {}), ("events/", {}), ("search/", {"q": "Hello", "limit": 1})):
        page = luna.call("GET", path, query=query, headers={"Host": "devbox:8642"}).json()
        assert page["next"].startswith(f"http://devbox:8642/api/v1/{path}?")


def test_old_mail_shows_its_age_and_new_mail_does_not(luna, nova):
    old, _ = (nova.send("@luna")["event_id"] for _ in range(2))
    Event.objects.filter(pk=old).update(timestamp=F("timestamp") - timedelta(days=3))
    assert [mail_header(mail).partition("(agent)")[2] for mail in luna.inbox()] == [", sent 3d ago:", ":"]
