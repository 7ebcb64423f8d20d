import json
import re
from datetime import timedelta

import pytest
import requests
from django.utils import timezone

from hcomsite.models import PendingNotification
from hcomsite.notifications.reader import NotificationReader
from hcomsite.notifications.sending import claim, due_destinations, send_pending
from hcomsite.ops.pruning import prune
from messaging.models import Event, Message
from messaging.services.moderation import redact_message


@pytest.fixture
def after(device, service, settings, monkeypatch):
    """Lets some seconds pass and the server work. Returns what the service got then."""
    settings.HCOM_PUBLIC_URL = "https://hcom.test"
    device.post("notifications/", {"url": service.url})
    real_now, passed = timezone.now, []
    monkeypatch.setattr(timezone, "now", lambda: real_now() + timedelta(seconds=sum(passed)))
    monkeypatch.setitem(vars(Event._meta.get_field("timestamp")), "_get_default", timezone.now)

    def wait(seconds):
        passed.append(seconds)
        service.received.clear()
        NotificationReader().catch_up()
        for destination in filter(claim, due_destinations()):
            send_pending(destination)
        return [f"{one.get('title')}\n{one.get('message')}" for one in service.received]

    return wait


def test_mail_for_the_people_says_who_and_what_with_a_link_once(after, luna, nova):
    luna.send("@nova", "Not for people")
    sent = luna.send("@bigboss", "May I\ndeploy?")["event_id"]
    assert after(3) == [f"hcom: mail from luna\n“May I deploy?”\nhttps://hcom.test/messages/{sent}/"]
    assert after(60) == []


def test_an_agent_is_reported_only_after_20_seconds_in_one_block(after, luna):
    luna.report("blocked", detail="git status")
    assert after(15) == []
    luna.report("active")
    luna.report("blocked", detail="git commit")
    luna.report("blocked", detail="git push")
    assert after(15) == []
    assert after(8) == ["hcom: luna is blocked, and waits for you\n“git push”\nhttps://hcom.test/"]
    assert after(60) == [] and not PendingNotification.objects.exists()


@pytest.mark.parametrize("tool, shown", [("codex", "codex"), ("x; reboot", "TOOL")])
def test_a_failed_turn_comes_with_the_command_that_takes_over(after, other_device, tool, shown):
    far = other_device.start("far", tool=tool)
    far.report("failed", detail="Out of credit")
    (text,) = after(3)
    assert "“Out of credit”" in text and f"hcom {shown} --take-over far:{far.device_id}\n" in text


def test_a_paused_loop_is_a_kind_of_its_own(after, device, service, luna, nova, settings):
    settings.HCOM_MAX_HOPS = 2
    device.post("notifications/", {"url": service.url, "kinds": ["paused"]})
    luna.send("@bigboss")
    luna.get("inbox/", brake=True)
    luna.send("@nova")
    nova.read()
    nova.send("@luna")
    (text,) = after(3)
    assert text.startswith("hcom: a loop of agents is paused\n“A loop of luna and nova is paused")


def test_a_burst_is_one_notification_with_the_urgent_first(after, luna):
    for number in range(4):
        for _ in range(10):
            luna.send("@bigboss", f"Report {number}")
        assert after(1) == []
    luna.report("failed", detail="Out of credit")
    (text,) = after(3)
    assert text.startswith("hcom: 41 things need you\nluna's turn failed") and "And 36 more" in text


def test_mail_that_never_pauses_is_still_sent(after, luna):
    sent = []
    for _ in range(25):
        luna.send("@bigboss")
        sent += after(1)
    assert len(sent) == 2


def test_a_destination_hears_nothing_from_before_it_was_added(after, device, service, luna):
    luna.send("@bigboss")
    device.post("notifications/", {"url": f"{service.url}/later"})
    assert len(after(3)) == 1


def test_a_service_that_is_down_is_retried_ever_later_and_loses_nothing(after, device, service, luna):
    service.status = 503
    luna.send("@bigboss", "First")
    assert [len(after(seconds)) for seconds in (3, 3, 3, 6, 5, 11, 10)] == [1, 0, 1, 0, 1, 0, 1]
    (listed,) = device.get("notifications/")["results"]
    assert (listed["failures"], listed["waiting"]) == (4, 1) and "HTTP status 503" in listed["error"]
    service.status = 200
    assert "First" in after(41)[0]
    assert device.get("notifications/")["results"][0]["error"] is None


def test_what_a_dead_sender_had_claimed_is_sent_later(after, luna):
    luna.send("@bigboss")
    NotificationReader().catch_up()
    PendingNotification.objects.update(ready_at=timezone.now() - timedelta(seconds=3))
    (destination,) = due_destinations()
    assert claim(destination) and not claim(destination)
    assert (len(after(30)), len(after(31))) == (0, 1)


def test_pruning_keeps_what_is_yet_to_be_sent(after, luna):
    luna.report("failed", detail="Out of credit")
    luna.stop()
    prune(timezone.now())
    assert "Out of credit" in after(3)[0]


def test_secrets_are_masked_though_the_sender_kept_them_and_before_the_text_is_cut(after, luna):
    password = "".join(["Zq7", "hT2", "mK9", "xW4"])
    luna.send("@bigboss", f"{'a' * 372} postgres://app:{password}@db.test/app", keep_secrets=True)
    (text,) = after(3)
    assert "postgres://app:[masked]" in text and password[:3] not in text


def test_what_was_redacted_or_retracted_in_time_is_not_sent(after, luna):
    redacted, retracted = (luna.send("@bigboss", "A heron")["event_id"] for _ in range(2))
    NotificationReader().catch_up()
    redact_message(Message.objects.get(pk=redacted))
    luna.post(f"messages/{retracted}/retract/")
    (text,) = after(3)
    assert "heron" not in text and "mail from luna" in text


@pytest.mark.parametrize(
    "url",
    [
        "slack://T1JJ3T3L2/A1BRTD4JD/" + "a" * 24,
        f"discord://{'1' * 18}/{'a' * 64}",
        f"discord://{'1' * 18}/{'a' * 64}?format=markdown",
        f"tgram://123456789:{'a' * 35}/12345",
        f"tgram://123456789:{'a' * 35}/12345?format=markdown",
        f"mmost://chat.test/{'a' * 26}",
        "ntfy://ntfy.test/topic?mode=private",
    ],
    ids=lambda url: url.partition(":")[0],
)
def test_an_agents_text_pings_nobody_and_adds_no_markup(after, device, service, luna, monkeypatch, url):
    real_request = requests.Session.request

    def to_the_mock(session, method, url, **options):
        return real_request(session, method, f"http://{service.host}/", **options)

    monkeypatch.setattr(requests.Session, "request", to_the_mock)
    device.call("DELETE", f"notifications/{device.get('notifications/')['results'][0]['id']}/")
    device.post("notifications/", {"url": url})
    luna.send("@bigboss", "@everyone <!channel> <@123> <i>it</i> **it** __it__ `it` ~~it~~ ||it|| [it](x)\n# it heron")
    after(3)
    payload = json.dumps(service.received, ensure_ascii=False).replace("\\\\", "")
    said = payload[payload.index("“") : payload.index("heron")]
    assert "everyone" in said and not re.search(r"[@<*_`~]|\|\||\]\(|\\n", said)
    assert "/messages/" in payload
