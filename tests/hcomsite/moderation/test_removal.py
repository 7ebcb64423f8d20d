import base64
import io
import json
import shlex
import zipfile

import pytest
from django.apps import apps
from django.db import models

from bundles.models import Bundle, BundleChange, BundleExchange, BundleFile, Content, Omission
from hcomsite.models import ModerationEntry
from hcomsite.moderation import removal, scanning
from messaging.models import Agent, Message, Subscription, Thread
from messaging.selectors.messages import REDACTION_MARK as MARK
from tests.bundles.making import body, cat, create, is_stored_anywhere
from tests.hcomsite.moderation.test_actions import everything, moderate
from tests.support.pages import fill, logged_in

# The masker knows no such form. Only "walrus" is looked for afterwards, which no escaping changes.
LEAK = 'walrus"é\\tusk-4471'


@pytest.fixture
def staff(device):
    return logged_in("staff", is_staff=True)


def find(staff, text=LEAK):
    response = staff.post("/admin/leaks/", {"text": text})
    assert response.status_code == 200 and "no-store" in response["Cache-Control"]
    return response.text


def remove(staff, text=LEAK, reason="It leaked"):
    response = staff.post("/admin/leaks/", {"text": text, "reason": reason})
    assert (response.status_code, response.get("Location")) == (302, "/admin/leaks/"), response.text


def run(agent, command, exchange="1", **fields):
    prompt = {"exchange": exchange, "key": "p", "kind": "prompt", "text": "Go", **fields}
    agent.upload(
        prompt, {"exchange": exchange, "key": "c", "kind": "tool", "tool": "Bash", "command": command, **fields}
    )


def upload(agent, data):
    return agent.post("bundles/contents/", {"contents": [base64.b64encode(data).decode()]})


def export(agent, bundle):
    return agent.call("GET", f"bundles/{bundle}/export/").content


def move_to_another_server(agent, bundle):
    """Leaves only an imported copy of the bundle, and returns its export."""
    data = export(agent, bundle)
    for model in ("bundles.Bundle", "bundles.Content", "messaging.Event", "messaging.Exchange"):
        apps.get_model(model).objects.all().delete()
    agent.post("bundles/import/", data)
    return data


def test_a_leak_is_listed_and_then_gone_from_every_record_page_answer_and_export(staff, luna, nova):
    made = fill(luna, nova, f"before {LEAK} after", path=f"{LEAK}.py".replace("\\", "%5C"))
    page = find(staff, f"  {LEAK}\r\n")
    assert all(kind in page for kind in ("Messages (2)", "Prompts (1)", "Bundles (1)", "Agents (1)", "exchange 1 in"))
    assert page.count("walrus") == 1 and is_stored_anywhere("walrus") and not ModerationEntry.objects.exists()
    remove(staff, reason=f"Somebody pasted {LEAK}")
    assert not is_stored_anywhere("walrus")
    made["path"] = apps.get_model("bundles.BundleFile").objects.get().path
    assert "walrus" not in everything(staff, luna, made)
    with zipfile.ZipFile(io.BytesIO(export(luna, made["bundle"]))) as archive:
        assert not any(b"walrus" in archive.read(name) for name in archive.namelist())
    assert f"before {MARK} after" in cat(luna, made["bundle"], contents=True)
    assert all(one.size == len(f"{one.text}{one.bundle_summary}".encode()) for one in Message.objects.all())
    assert ModerationEntry.objects.get().reason == f"Somebody pasted {MARK}"
    assert "No record holds" in find(staff)


def in_a_tools_input(luna):
    luna.upload({"exchange": "1", "key": "c", "kind": "tool", "tool": "Fetch", "input": json.dumps({"q": LEAK})})
    create(luna, transcript=["1:detailed"])


def in_an_edit(luna):
    edits = [{"file": "a.py", "diff": f"+{json.dumps(LEAK)}"}]
    luna.upload({"exchange": "1", "key": "c", "kind": "tool", "tool": "apply_patch", "edits": edits})


def in_a_command_that_the_log_cuts(luna):
    run(luna, f"{'x' * 490} {LEAK}")


def in_an_answer_that_a_bundle_cuts(luna):
    luna.upload({"exchange": "1", "key": "a", "kind": "text", "text": f"{'x' * 190} {LEAK}"})
    create(luna, transcript=["1:normal"])


def in_a_summary_that_is_cut(luna):
    luna.post("handoffs/", {"to": ["@bigboss"], "text": "Hi", "bundle": body("Title", f"{'x' * 290} {LEAK}")})


def in_a_status(luna):
    luna.report("blocked", detail=f"{'x' * 490} {LEAK}")


def in_a_stop_reason(luna):
    luna.post("agents/luna/stop/", {"reason": LEAK})


def in_a_file_and_its_diff(luna):
    create(luna, files={"a.txt": {"text": f"one\r\n{LEAK}\r\n", "diff": f"+{LEAK}\r\n"}})


def in_unused_uploads(luna):
    for encoding in ("utf-16", "utf-8-sig", "cp1252"):
        upload(luna, f"one\r\n{LEAK}\r\n".encode(encoding))


def in_a_ref_and_the_answer_kept_for_a_retry(luna):
    luna.post("bundles/", body(files={f"a/{LEAK}": {}}), **{"Idempotency-Key": "once"})


def in_a_subscription(luna):
    luna.post("subscriptions/", {"filters": {"cmd": [LEAK]}})


def in_a_working_tree(luna):
    text = {"path": "a.txt", "mode": "100644", "text": f"one\n{LEAK}\n"}
    binary = {"path": "a.bin", "mode": "100644", "base64": base64.b64encode(b"\0\x81" + LEAK.encode()).decode()}
    commit = {"commit_id": "a" * 40, "parents": [], "text": f"tree {'b' * 40}\n\nUse {LEAK}\n", "changes": [text]}
    create(luna, files={"a.txt": text["text"]}, tree={"head": "a" * 40, "commits": [commit], "uncommitted": [binary]})
    assert BundleChange.objects.count() == 2


def in_an_imported_bundle(luna):
    in_a_command_that_the_log_cuts(luna)
    luna.send("@bigboss", LEAK)
    move_to_another_server(luna, create(luna, events=["1-999999"], transcript=["1:detailed"], files={"a.txt": LEAK}))


@pytest.mark.parametrize("hide", [hide for name, hide in list(globals().items()) if name.startswith("in_")])
def test_a_leak_is_found_wherever_it_is(staff, device, luna, hide):
    hide(luna)
    assert "Redact all" in find(staff)
    remove(staff)
    assert not is_stored_anywhere("walrus")
    assert not any("walrus".encode("utf-16-le") in bytes(one.data) for one in Content.objects.all())
    for bundle in Bundle.objects.values_list("pk", flat=True):
        assert cat(device, bundle, contents=True)
        assert device.post("bundles/import/", export(device, bundle))["already_there"] == [bundle]


@pytest.mark.parametrize(
    "send",
    [
        in_a_tools_input,
        in_an_edit,
        in_a_command_that_the_log_cuts,
        in_a_summary_that_is_cut,
        in_a_status,
        in_a_stop_reason,
        in_a_file_and_its_diff,
        in_unused_uploads,
        in_a_working_tree,
        in_a_ref_and_the_answer_kept_for_a_retry,
        lambda luna: luna.send("@bigboss", LEAK, keep_secrets=True),
    ],
)
def test_a_leak_stays_out_when_it_is_sent_again(staff, luna, send):
    remove(staff)
    send(luna)
    assert is_stored_anywhere("[redacted") and not is_stored_anywhere("walrus")


def test_an_old_export_does_not_bring_a_leak_back(staff, luna):
    run(luna, f"echo {LEAK}")
    bundle = create(luna, LEAK, events=["1-999999"], transcript=["1:detailed"], files={"a.txt": LEAK})
    old = export(luna, bundle)
    remove(staff)
    assert luna.post("bundles/import/", old)["already_there"] == [bundle]
    Bundle.objects.all().delete()
    assert luna.post("bundles/import/", old)["imported"] == [bundle]
    assert not is_stored_anywhere("walrus")


def test_every_column_that_can_hold_text_is_scanned_unless_it_holds_ids_or_fixed_words():
    ours = [model for model in apps.get_models() if not model.__module__.startswith("django.")]
    scanned = {field for table in scanning.whole_store() for field in table.fields}
    numbers = (models.IntegerField, models.FloatField, models.BooleanField, models.DateField, models.ForeignKey)
    others = [field for model in ours for field in model._meta.concrete_fields if not isinstance(field, numbers)]
    long_and_unscanned = [field for field in others if field not in scanned and (field.max_length or 999) > 128]
    assert list(map(str, long_and_unscanned)) == ["bundles.ContentWords.words", "bundles.BundleCommit.parents"]
    # Bytes that are compressed or encoded would be scanned in vain. Keep text in `Content`.
    assert [str(field) for field in others if isinstance(field, models.BinaryField)] == ["bundles.Content.data"]


def test_the_scan_reads_every_row_across_its_batches(staff, luna, monkeypatch):
    monkeypatch.setattr(scanning, "_ROWS_PER_BATCH", 7)
    monkeypatch.setattr(scanning, "_CHARACTERS_PER_BATCH", 50)
    for number in range(30):
        luna.send("@bigboss", f"{number} {LEAK}")
        upload(luna, f"{number} {LEAK}".encode())
    assert "60 records hold" in find(staff)
    remove(staff)
    assert ModerationEntry.objects.get().target == "a pasted text, in 60 records"


def test_a_copy_made_during_the_removal_is_redacted_too(staff, luna, monkeypatch):
    message = luna.send("@bigboss", LEAK)["event_id"]
    store = removal._store

    def store_and_copy(redaction):
        store(redaction)
        if redaction.record.pk == message:
            Agent.objects.update(status_detail=LEAK)

    monkeypatch.setattr(removal, "_store", store_and_copy)
    remove(staff)
    assert not is_stored_anywhere("walrus")


def test_names_stay_valid_and_apart_and_a_title_stays_within_its_column(staff, luna):
    for thread in ("redacted", "walrus-tusk"):
        luna.send("@bigboss", thread=thread)
    bundle = create(luna, f"{'x' * 188} walrus-tusk", files={"walrus-tusk": "a", "walrus- tusk": "b"})
    remove(staff, "walrus-tusk")
    assert not is_stored_anywhere("walrus") and BundleFile.objects.count() == 2 and cat(luna, bundle)
    assert all(luna.get(f"threads/{thread}/") for thread in Thread.objects.all())


@pytest.mark.parametrize("word", ["detailed", "status", "message", "transcript", "bundle", "active"])
def test_a_word_that_the_store_itself_uses_breaks_nothing(staff, luna, nova, word):
    made = fill(luna, nova)
    luna.post("subscriptions/", {"filters": {"type": ["message"]}})
    remove(staff, word)
    assert everything(staff, luna, made) and nova.send("@luna") and cat(luna, made["bundle"])
    assert Subscription.objects.exists() == (word != "message")


def test_nothing_is_redacted_without_a_reason_or_by_a_text_in_the_address(staff, luna):
    luna.send("@bigboss", LEAK)
    assert "required" in staff.post("/admin/leaks/", {"text": LEAK, "reason": " "}).text
    assert "walrus" not in staff.get("/admin/leaks/", {"text": LEAK, "reason": "x"}).text
    assert "6 characters or more" in find(staff, "abc")
    assert Message.objects.get().text == LEAK


def test_a_redacted_message_leaves_the_command_that_sent_it_whenever_that_is_uploaded(staff, luna, nova):
    text = f"It's {LEAK}\n{'and more ' * 70}"
    run(luna, f"hcom send @nova -- {shlex.quote(text)}")
    bundle = create(luna, events=["1-999999"], transcript=["1:detailed"])
    moderate(staff, "redact-message", luna.send("@nova", text)["event_id"])
    assert not is_stored_anywhere("walrus") and "hcom send @nova" in cat(luna, bundle)
    run(luna, f"hcom send @nova -- {shlex.quote(text)}", exchange="2")
    assert not is_stored_anywhere("walrus")


def test_a_redacted_message_leaves_the_transcript_and_bundles_of_who_read_it(staff, luna, nova):
    message = luna.send("@nova", f"One\n{LEAK}")["event_id"]
    nova.read()
    nova.upload({"exchange": "1", "key": "m", "kind": "context", "text": f"[#{message}] luna: One\n  {LEAK}"})
    create(nova, transcript=["1:detailed"])
    moderate(staff, "redact-message", message)
    assert not is_stored_anywhere("walrus")


def test_a_redacted_message_takes_nothing_from_others_or_from_its_senders_name(staff, device, nova):
    reviewer = device.start("reviewer")
    run(nova, "echo reviewer")
    moderate(staff, "redact-message", reviewer.send("@nova", "reviewer")["event_id"])
    assert is_stored_anywhere("echo reviewer") and reviewer.send("@nova", "reviewer")
    assert nova.read() == [MARK, "reviewer"]


@pytest.mark.parametrize("detail", ["normal", "detailed"])
def test_a_redacted_exchange_of_an_imported_bundle_takes_its_commands_with_it(staff, luna, detail):
    for number, word in enumerate(["heron", "walrus", "otter"], 1):
        run(luna, f"echo {word}", exchange=str(number), timestamp=f"2020-01-0{number}T00:00:00Z")
    move_to_another_server(luna, create(luna, events=["1-999999"], transcript=[f"1-3:{detail}"]))
    moderate(staff, "redact-bundled-exchange", BundleExchange.objects.get(position=2).pk)
    assert [is_stored_anywhere(f"echo {word}") for word in ("heron", "walrus", "otter")] == [True, False, True]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_redacted_file_stays_withheld_from_the_next_handoff(staff, luna, ending):
    create(luna, files={"a.txt": {"text": "walrus\n", "diff": "+walrus\n"}})
    moderate(staff, "redact-file", BundleFile.objects.get().pk)
    upload(luna, f"walrus{ending}".encode("utf-16"))
    again = create(luna, files={"b.txt": {"text": f"walrus{ending}", "diff": f"+walrus{ending}"}})
    assert not is_stored_anywhere("walrus") and not Content.objects.exists()
    assert BundleFile.objects.get(bundle=again).omitted == Omission.REDACTED


def test_redacting_a_file_or_a_bundle_reaches_its_working_tree(staff, luna):
    in_a_working_tree(luna)
    moderate(staff, "redact-file", BundleFile.objects.get().pk)
    assert BundleChange.objects.get(path="a.txt").omitted == Omission.REDACTED
    moderate(staff, "redact-bundle", Bundle.objects.get().pk)
    assert not is_stored_anywhere("walrus") and cat(luna, Bundle.objects.get().pk)
