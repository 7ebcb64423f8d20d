from bundles.models import Bundle, Content
from messaging.models import Event
from tests.bundles.making import body, create

KEY = {"Idempotency-Key": "one"}


def handoff(bundle, **fields):
    return {"to": ["@nova"], "text": "Over to you", "bundle": bundle, **fields}


def test_the_message_carries_a_summary(luna, nova):
    sent = luna.post("handoffs/", handoff(body(files={"a.py": "x", "b.py": "y"}, events=["1-2"])))
    (mail,) = nova.inbox()
    assert mail["bundle_id"] == sent["bundle_id"]
    assert mail["text"].splitlines() == [
        "Over to you",
        "",
        f"[Bundle {sent['bundle_id']}]",
        "Title: Auth fix",
        "Description: What happened",
        "Refs:",
        "  events: 1-2",
        "  files: a.py,b.py",
        "",
        "View bundle:",
        f"  hcom bundle cat {sent['bundle_id']}",
    ]


def test_a_refused_send_leaves_no_bundle(luna, nova):
    inform = nova.send("@luna")["event_id"]
    refusal = luna.refused("handoffs/", handoff(body(files={"a.py": "x"}), intent="ack", reply_to=inform))
    assert refusal["code"] == "ack_of_no_request"
    assert (Bundle.objects.count(), Content.objects.count(), Event.objects.latest("id").pk) == (0, 0, inform)


def test_a_refused_bundle_sends_no_message(luna, nova):
    assert luna.refused("handoffs/", handoff(body(events=["9-1"])))["code"] == "bad_ref"
    assert luna.refused("handoffs/", handoff("bundle:ffffffff"))["code"] == "unknown_bundle"
    assert nova.inbox() == []


def test_an_existing_bundle_can_be_attached(luna, nova):
    bundle = create(luna)
    assert luna.post("handoffs/", handoff(bundle[7:12]))["bundle_id"] == bundle
    assert Bundle.objects.count() == 1


def test_a_retry_makes_neither_twice(luna, nova):
    assert luna.post("handoffs/", handoff(body()), **KEY) == luna.post("handoffs/", handoff(body()), **KEY)
    assert luna.post("bundles/", body(), **KEY) == luna.post("bundles/", body(), **KEY)
    assert (len(nova.inbox()), Bundle.objects.count()) == (1, 2)
