from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from messaging.callers import Caller
from messaging.lib.transactions import writing
from messaging.models import Agent, Delivery, Event, Message
from messaging.services.sending import send_message
from messaging.services.statuses import expire_statuses


def ask(sender, target="@nova"):
    return sender.send(target, intent="request")["event_id"]


def let_pass(**time):
    for agent in Agent.objects.filter(name="nova").exclude(status_expires_at=None):
        agent.status_expires_at -= timedelta(**time)
        agent.save()
    expire_statuses()


def test_those_who_wait_are_told_of_a_failure_once_with_its_reason(luna, nova, kira):
    read = ask(luna)
    nova.read()
    unread = ask(kira)
    for status in ("failed", "failed", "active", "failed"):
        nova.report(status, detail="rate limit")
    assert luna.read() == [f"nova failed (rate limit), and has not responded to your request #{read}."]
    assert kira.read() == [f"nova failed (rate limit), and has not responded to your request #{unread}."]
    assert luna.get(f"messages/{read}/")["recipients"][0]["failure"] == "rate limit"
    nova.send("", reply_to=read)
    assert "failure" not in luna.get(f"messages/{read}/")["recipients"][0]


def test_a_later_sender_is_told_in_the_answer_to_its_send_and_not_again(luna, nova):
    nova.report("failed", detail="rate limit")
    [reach] = luna.send("@nova", intent="request")["recipients"]
    assert reach == {"name": "nova", "status": "failed", "waits_for_turn": False, "failure": "rate limit"}
    nova.read()
    assert nova.get("agents/nova/")["status"] == "active"
    nova.report("failed", detail="rate limit", wakeable=False)
    assert luna.read() == []
    assert luna.send("@nova")["recipients"][0]["waits_for_turn"]


def test_a_person_who_waits_is_told_of_a_failure(nova):
    sent = send_message(Caller.for_user(User.objects.create_user("ada")), text="Go", to=["@nova"], intent="request")
    nova.report("failed")
    notice = Delivery.objects.get(agent=None).message.text
    assert notice.startswith(f"nova:{nova.device_id} failed (no reason given)")
    assert notice.endswith(f"your request #{sent['event_id']}.")


def test_a_laptop_that_sleeps_in_mid_turn_has_not_gone_idle(luna, nova):
    request = ask(luna)
    nova.read()
    nova.report("active", expires_in=45)
    let_pass(seconds=70)
    assert (luna.get("agents/nova/")["status"], luna.read()) == ("inactive", [])
    nova.report("active")
    let_pass(minutes=20)
    nova.report("listening")
    assert luna.read() == [f"nova went idle without responding to your request #{request}."]


def test_a_long_silence_is_told_once_as_what_it_is(luna, nova):
    request = ask(luna)
    nova.read()
    for _ in range(3):
        let_pass(hours=2)
    assert luna.read() == [f"nova has been silent for 15 minutes without responding to your request #{request}."]


def test_going_idle_with_ten_thousand_requests_gives_each_sender_one_notice(
    luna, nova, kira, django_assert_max_num_queries
):
    first, kiras = ask(luna), ask(kira)
    nova.read()
    model, copy = Event.objects.filter(pk=first).values().get(), Delivery.objects.get(message=first)
    with writing():
        events = Event.objects.bulk_create(Event(**{**model, "id": None}) for _ in range(9_998))
        Message.objects.bulk_create(Message(event=event, intent="request", text="Hello") for event in events)
        state = {"agent_id": copy.agent_id, "queued": False, "delivered_at": timezone.now(), "awaits_answer": True}
        Delivery.objects.bulk_create(Delivery(message_id=event.pk, **state) for event in events)
    with django_assert_max_num_queries(30):
        nova.report("listening")
    named = ", ".join(f"#{pk}" for pk in [first, *(event.pk for event in events[:9])])
    assert luna.read() == [f"nova went idle without responding to your requests {named} and 9,989 more."]
    assert kira.read() == [f"nova went idle without responding to your request #{kiras}."]
    nova.stop()
    assert len(luna.read()) == len(kira.read()) == 1
