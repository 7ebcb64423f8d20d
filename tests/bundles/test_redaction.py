from bundles.models import Bundle, BundleFile
from bundles.services.redaction import redact_bundle, redact_exchange, redact_file
from messaging.models import Exchange, Message
from messaging.selectors.messages import REDACTION_MARK
from messaging.services.moderation import redact_message
from tests.bundles.making import body, cat, create, is_stored_anywhere, talk

LEAK = "the leaked words"


def test_a_redacted_bundle_keeps_only_its_place(luna, nova):
    shared = create(luna, files={"kept.py": "shared text"})
    leaky = body(LEAK, LEAK, files={LEAK: {"text": LEAK, "diff": f"+{LEAK}"}, "kept.py": "shared text"})
    bundle = luna.post("handoffs/", {"to": ["@nova"], "text": "Hi", "bundle": leaky})["bundle_id"]
    child = create(nova, extends=bundle)
    redact_bundle(Bundle.objects.get(pk=bundle))
    assert not is_stored_anywhere(LEAK)
    assert REDACTION_MARK in cat(nova, child, chain=True)
    assert REDACTION_MARK in nova.inbox()[0]["text"]
    assert "shared text" in cat(nova, shared, contents=True)


def test_a_redacted_file_leaves_every_bundle(luna):
    bundles = [create(luna, files={name: {"text": LEAK, "diff": f"+{LEAK} {name}"}}) for name in ("a.py", "b.py")]
    assert redact_file(BundleFile.objects.first()) == 2
    assert not is_stored_anywhere(LEAK)
    assert all("[not saved: redacted by a moderator]" in cat(luna, bundle) for bundle in bundles)


def test_a_redacted_exchange_leaves_every_bundle(luna):
    talk(luna, 1, 1, answer=LEAK)
    bundles = [create(luna, transcript=[f"1:{detail}"]) for detail in ("normal", "detailed")]
    redact_exchange(Exchange.objects.get())
    assert not is_stored_anywhere(LEAK)
    assert all(REDACTION_MARK in cat(luna, bundle) for bundle in [*bundles, create(luna, transcript=["1:full"])])


def test_a_redacted_message_shows_through(luna, nova):
    bundle = create(luna, events=[luna.send("@nova", LEAK)["event_id"]])
    redact_message(Message.objects.get())
    assert not is_stored_anywhere(LEAK)
    assert REDACTION_MARK in cat(luna, bundle)
