import pytest

from messaging.limits import MESSAGE_BYTES
from messaging.models import Agent, Message, Thread
from messaging.services.moderation import set_locked, set_muted


def test_intent_is_inform_when_left_out_and_ignores_case(luna, nova):
    luna.send("@nova")
    luna.send("@nova", intent="Request")
    assert [mail["intent"] for mail in nova.inbox()] == ["inform", "request"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"intent": "shout"}, "bad_intent"),
        ({"intent": "ack"}, "ack_without_parent"),
        ({"reply_to": 999}, "bad_reply_to"),
        ({"reply_to": "abc"}, "bad_reply_to"),
        ({"reply_to": "9" * 30}, "bad_reply_to"),
        ({"thread": "a b"}, "bad_thread"),
        ({"thread": ""}, "bad_thread"),
        ({"thread": "t" * 65}, "bad_thread"),
        ({"text": " \n"}, "empty_text"),
        ({"text": "a\0b"}, "invalid"),
        ({"text": 5}, "invalid"),
        ({"text": "é" * (MESSAGE_BYTES // 2 + 1)}, "too_large"),
        ({"from": "a@b"}, "bad_sender_name"),
        ({"from": "x" * 51}, "bad_sender_name"),
        ({"from": "Nova"}, "sender_is_an_agent"),
        ({"too": ["@nova"]}, "invalid"),
        ({"to": ["nova"]}, "bad_target"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_envelope_stores_nothing(luna, nova, fields, code):
    assert luna.refused("messages/", {"to": ["@nova"], "text": "Hi", "thread": "new", **fields})["code"] == code
    assert (Message.objects.count(), Thread.objects.count()) == (0, 0)


def test_text_of_the_largest_size_is_stored_as_given(luna, nova):
    text = " \r\n\x1b[31m".ljust(MESSAGE_BYTES - 1, "x") + "\n"
    luna.send("@nova", text)
    assert nova.read() == [text]


def test_only_a_request_can_be_acked(luna, nova):
    inform, request = luna.send("@nova"), luna.send("@nova", intent="request")
    ack = nova.send("", intent="ack", reply_to=request["event_id"])
    for parent in (inform, ack):
        refusal = nova.refused("messages/", {"text": "Done", "intent": "ack", "reply_to": parent["event_id"]})
        assert refusal["hint"] == "Reply without --intent ack."


def test_with_no_target_an_ack_goes_to_the_asker_and_a_reply_to_the_thread(luna, nova, kira, device):
    device.start("outsider")
    request = luna.send("@nova @kira", intent="request", thread="pr-99")["event_id"]
    assert nova.send("", intent="ack", reply_to=request)["delivered_to"] == ["luna"]
    assert nova.send("", reply_to=request)["delivered_to"] == ["kira", "luna"]
    assert [mail["thread"] for mail in luna.inbox()] == ["pr-99", "pr-99"]
    assert luna.get("threads/pr-99/")["message_count"] == 3


def test_with_no_target_and_no_thread_a_reply_goes_to_the_parents_sender(luna, nova, kira):
    assert nova.send("", reply_to=luna.send("@all")["event_id"])["delivered_to"] == ["luna"]


def test_a_reply_to_a_bot_is_not_a_broadcast(device, luna, nova):
    assert luna.send("", reply_to=device.send("@luna", **{"from": "ci"})["event_id"])["delivered_to"] == []


def test_a_new_thread_with_no_target_goes_to_everyone_and_they_join(luna, nova, kira):
    luna.send("", thread="standup")
    assert luna.get("threads/")["results"][0]["members"] == ["kira", "luna", "nova"]


def test_the_device_in_reply_to_must_be_the_parents(luna, other_device):
    far = other_device.start("nova")
    parent = far.send("@luna")["event_id"]
    assert luna.send("", reply_to=f"{parent}:{far.device_id}")["delivered_to"] == [f"nova:{far.device_id}"]
    assert luna.refused("messages/", {"text": "Hi", "reply_to": f"{parent}:{luna.device_id}"})["code"] == "bad_reply_to"


def test_readers_see_the_senders_kind_and_the_agent_behind_an_alias(device, luna, nova):
    luna.send("@nova")
    luna.send("@nova", **{"from": "bigboss"})
    device.send("@nova", **{"from": "system"})
    assert [(mail["from"], mail["sender_kind"], mail["via"]) for mail in nova.inbox()] == [
        ("luna", "agent", None),
        ("bigboss", "external", "luna"),
        ("system", "external", None),
    ]


def test_a_subagent_cannot_use_an_alias_even_after_a_restart(device, luna, nova):
    subagent = device.start(parent="luna", role="reviewer")
    assert subagent.name == "luna_reviewer_1"
    subagent.stop()
    device.start(subagent.name)
    assert subagent.refused("messages/", {"text": "Hi", "from": "ci"})["code"] == "subagent_alias"


def test_another_device_cannot_be_bigboss_by_any_route(luna, other_device):
    assert other_device.refused("messages/", {"text": "Hi", "from": "BigBoss"})["status"] == 403
    assert other_device.call("POST", "messages/", {"text": "Hi"}, headers={"Hcom-User": "bigboss"}).status_code == 403


def test_a_muted_agent_and_a_locked_thread_refuse_mail(luna, nova):
    parent = luna.send("@nova", thread="hot")["event_id"]
    set_locked(Thread.objects.get(), True)
    assert nova.refused("messages/", {"text": "Hi", "reply_to": parent})["code"] == "thread_locked"
    set_muted(Agent.objects.get(name="luna"), True)
    assert luna.refused("messages/", {"text": "Hi", "from": "someone"})["code"] == "muted"


def test_a_repeated_key_gives_the_first_answer_and_no_second_message(luna, nova):
    body, key = {"to": ["@nova"], "text": "Once"}, {"Idempotency-Key": "k"}
    assert luna.post("messages/", body, **key) == luna.post("messages/", body, **key)
    assert nova.read() == ["Once"]
    assert luna.call("POST", "messages/", {**body, "text": "Other"}, headers=key).status_code == 409
    assert nova.post("messages/", {"text": "Mine"}, **key)["delivered_to"] == ["luna"]
