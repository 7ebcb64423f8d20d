import pytest

from messaging.lib import transactions
from messaging.models import Message
from messaging.secrets import tokens
from tests.bundles.making import GITHUB_TOKEN, body, is_stored_anywhere

TEXT = f"Use {GITHUB_TOKEN}, and DB_PASSWORD=Kx9.mT4qLw82."


@pytest.fixture
def scans(monkeypatch):
    """For each use of the scanner, whether the write lock was held."""
    held, load = [], tokens.load_scanner
    monkeypatch.setattr(tokens, "load_scanner", lambda: held.append(transactions._thread.is_writing) or load())
    return held


@pytest.mark.parametrize(("path", "fields"), [("messages/", {}), ("handoffs/", {"bundle": body()})])
def test_a_token_is_masked_outside_the_write_lock_and_the_sender_is_told_on_a_retry_too(luna, scans, path, fields):
    answers = [luna.post(path, {"text": TEXT, **fields}, **{"Idempotency-Key": "one"}) for _ in range(2)]
    assert [answer["masked"] for answer in answers] == [1, 1]
    assert Message.objects.get().text == "Use [masked], and DB_PASSWORD=Kx9.mT4qLw82."
    assert not is_stored_anywhere(GITHUB_TOKEN)
    assert set(scans) == {False}


def test_keep_secrets_sends_the_text_as_typed(luna):
    assert "masked" not in luna.post("messages/", {"text": TEXT, "keep_secrets": True})
    assert Message.objects.get().text == TEXT


def test_an_ordinary_message_needs_no_scanner(luna, scans):
    text = "See tests/messaging/test_subscriptions.py: getElementsByTagName fails on 2027-01-02 since 4ee4130."
    assert "masked" not in luna.post("messages/", {"text": text, "thread": "fix-the-utf8-login-page"})
    assert scans == []


def test_a_token_cannot_name_a_thread(luna):
    assert luna.refused("messages/", {"text": "hi", "thread": GITHUB_TOKEN})["code"] == "bad_thread"
    assert not is_stored_anywhere(GITHUB_TOKEN)


@pytest.mark.parametrize(
    "call",
    [{"command": f"hcom send @nova --keep-secrets -- {TEXT}"}, {"input": f'{{"text": "Use\\n{GITHUB_TOKEN}."}}'}],
)
def test_the_call_that_sent_a_token_does_not_keep_it(luna, call):
    assert luna.upload({"exchange": "1", "key": "1", "kind": "tool", "tool": "Any", **call})["masked"]
    assert not is_stored_anywhere(GITHUB_TOKEN)


def test_a_status_and_the_reason_for_a_stop_are_masked_outside_the_write_lock(luna, scans):
    luna.report("blocked", context=GITHUB_TOKEN, detail=TEXT)
    luna.post("agents/luna/stop/", {"reason": TEXT})
    assert is_stored_anywhere("Use [masked]")
    assert not is_stored_anywhere(GITHUB_TOKEN)
    assert set(scans) == {False}


def test_a_command_that_waits_for_approval_does_not_show_what_it_writes_to_a_secret_file(luna):
    luna.report("blocked", detail="echo WORD=plain-words >> .env")
    assert not is_stored_anywhere("plain-words")
