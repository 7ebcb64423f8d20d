import io
import json
from hashlib import sha256
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from bundles.models import Bundle, BundleExchange, BundleFile, Content
from bundles.services.redaction import redact_bundle, redact_file, redact_frozen_exchange
from messaging.models import Event
from tests.bundles.fuzzing import fuzzing, spoil
from tests.bundles.making import GITHUB_TOKEN, body, cat, create, is_stored_anywhere, talk

INDEX = "hcom-export.json"


class Export:
    """An export that can be edited, and written again with the right hashes."""

    def __init__(self, data):
        self.data = data
        with ZipFile(io.BytesIO(data)) as archive:
            self.members = {name: archive.read(name) for name in archive.namelist()}
        self.index = json.loads(self.members.pop(INDEX))
        self.records = [self.load(name) for name in self.index["bundles"]]
        self.id = self.records[-1]["bundle_id"]

    def load(self, name):
        return json.loads(self.members[f"objects/{name}"])

    def add(self, value):
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.members[f"objects/{sha256(data).hexdigest()}"] = data
        return sha256(data).hexdigest()

    def written(self, method=ZIP_DEFLATED):
        index, output = {**self.index, "bundles": list(map(self.add, self.records))}, io.BytesIO()
        with ZipFile(output, "w", method, compresslevel=1) as archive:
            for name, data in {INDEX: json.dumps(index), **self.members}.items():
                archive.writestr(name, data)
        return output.getvalue()


@pytest.fixture
def export(luna, nova):
    talk(luna, 1, 2, edits=["a.py"])
    first = body("First title", transcript=["1:normal"], files={"a.py": "old\n", ".env": "X=1"})
    parent = luna.post("handoffs/", {"to": ["@nova"], "text": "Hi", "bundle": first})["bundle_id"]
    files = {"a.py": {"text": "new\n", "diff": "+new", "line_ranges": [[1, 1]]}, "b.py": GITHUB_TOKEN, "gone.py": {}}
    refs = {"events": ["1-999999"], "transcript": ["2:detailed"]}
    child = create(luna, files=files, extends=parent, checkout={"commit": "a" * 40, "branch": "main"}, **refs)
    return Export(luna.call("GET", f"bundles/{child}/export/").content)


def forget_bundles():
    """Leaves the store as another server's would be."""
    for bundle in Bundle.objects.order_by("-depth"):
        bundle.delete()
    Content.objects.all().delete()


def refusal(api, data):
    before = [model.objects.count() for model in (Bundle, Content, Event)]
    error = api.refused("bundles/import/", data)
    assert [model.objects.count() for model in (Bundle, Content, Event)] == before
    return error["detail"]


def test_an_import_reads_the_same_is_marked_and_can_be_repeated_and_exported_again(luna, other_device, export):
    before = cat(luna, export.id, chain=True, contents=True)
    assert luna.post("bundles/import/", export.data)["imported"] == []
    forget_bundles()
    ids = [record["bundle_id"] for record in export.records]
    assert other_device.post("bundles/import/", export.data)["imported"] == ids
    assert cat(luna, export.id, chain=True, contents=True) == before.replace("By: luna\n", "By: luna (imported)\n")
    assert luna.post("bundles/import/", export.data) == {"bundle_id": export.id, "imported": [], "already_there": ids}
    assert Export(luna.call("GET", f"bundles/{export.id}/export/").content).members == export.members


@pytest.mark.parametrize("edit", ["title", "file", "event"])
def test_other_content_under_a_known_id_is_refused(luna, export, edit):
    record = export.records[-1]
    if edit == "title":
        record["title"] = "Another"
    elif edit == "file":
        record["files"][0]["content"] = record["files"][0]["sha256"] = export.add(b"other")
    else:
        record["events"][0]["instance"] = "kira"
    assert f"different bundle with the id {export.id}" in refusal(luna, export.written())


def test_a_repeat_does_not_bring_back_what_was_redacted(luna, export):
    forget_bundles()
    luna.post("bundles/import/", export.data)
    redact_file(BundleFile.objects.get(bundle=export.id, path="a.py"))
    redact_frozen_exchange(BundleExchange.objects.get(bundle=export.id))
    redact_bundle(Bundle.objects.get(depth=1))
    assert luna.post("bundles/import/", export.data)["imported"] == []
    text = cat(luna, export.id, chain=True, contents=True)
    assert [words for words in ("+new", "question 2", "First title") if words in text] == []


def test_imported_files_are_screened_like_any_other(luna, export):
    forget_bundles()
    files = export.records[-1]["files"]
    files[0]["content"] = files[0]["sha256"] = export.add(GITHUB_TOKEN.encode())
    files[1] |= {"path": "id_rsa", "content": export.add(b"key material")}
    luna.post("bundles/import/", export.written())
    assert not is_stored_anywhere(GITHUB_TOKEN) and not is_stored_anywhere("key material")


def test_a_damaged_file_is_refused_whole(luna, export):
    forget_bundles()
    assert "not a bundle export" in refusal(luna, b"")
    assert "damaged" in refusal(luna, export.data[:-30])
    assert "deflate" in refusal(luna, export.written(ZIP_BZIP2))
    name = f"objects/{export.records[-1]['files'][0]['content']}"
    export.members[name] = b"tampered"
    assert "does not match its hash" in refusal(luna, export.written())
    del export.members[name]
    assert f"lacks {name}" in refusal(luna, export.written())
    export.records[0]["events"] = [{**export.records[-1]["events"][0], "data": {"text": None}}]
    assert "text is not a string" in refusal(luna, export.written())
    export.records.reverse()
    assert "one chain" in refusal(luna, export.written())
    export.index["version"] = 3
    assert "version 3" in refusal(luna, export.written())


def test_an_oversized_file_is_refused_before_it_is_unpacked(luna, export):
    forget_bundles()
    bomb = io.BytesIO(export.data)
    with ZipFile(bomb, "a", ZIP_DEFLATED, compresslevel=1) as archive, archive.open("padding", "w") as member:
        member.writelines([bytes(1024 * 1024)] * 256)
    assert "256 MiB" in refusal(luna, bomb.getvalue())
    crowded = Export(export.data)
    crowded.records[-1]["title"] = [[]] * 5_000_000
    assert "more parts than any bundle" in refusal(luna, crowded.written())
    export.records[-1]["files"] *= 400
    assert "1,000 files" in refusal(luna, export.written())


def is_refused_or_readable(api, data):
    with transaction.atomic():
        answer = api.call("POST", "bundles/import/", data)
        assert answer.status_code in (200, 400), answer.content
        if answer.status_code == 400:
            assert not Bundle.objects.exists()
        else:
            bundle = answer.json()["bundle_id"]
            cat(api, bundle, chain=True, contents=True, budget=400)
            assert all(event["timestamp"] for event in api.get(f"bundles/{bundle}/expand/")["events"])
            for below in ("", "chain/expand/", "export/"):
                assert api.call("GET", f"bundles/{bundle}/{below}").status_code == 200
        transaction.set_rollback(True)


@fuzzing
@given(data=st.data())
def test_any_damage_to_the_bytes_gives_a_refusal_or_a_readable_bundle(luna, export, data):
    forget_bundles()
    damaged = bytearray(export.data)
    for _ in range(data.draw(st.integers(1, 3))):
        at = -data.draw(st.integers(1, len(export.data) // 2) | st.integers(1, 200))
        damaged[at : at + data.draw(st.integers(0, 2))] = data.draw(st.binary(max_size=2))
    is_refused_or_readable(luna, bytes(damaged))


@fuzzing
@given(data=st.data())
def test_any_odd_value_gives_a_refusal_or_a_readable_bundle(luna, export, data):
    forget_bundles()
    edited = Export(export.data)
    row = edited.records[-1]["exchanges"][0]
    exchange = edited.load(name := row["content"])
    spoil(data, edited.records[-1], exchange)
    if row.get("content") == name:
        row["content"] = edited.add(exchange)
    is_refused_or_readable(luna, edited.written())


def test_a_working_tree_travels_and_what_an_export_brings_is_masked(luna):
    commit = {"commit_id": "a" * 40, "parents": [], "text": "tree 0\n\nFix\n", "changes": [{"path": "a", "mode": ""}]}
    changes = [{"path": "b", "mode": "100755", "text": "b\n"}, {"path": "c.png", "mode": "100644", "base64": "AP8="}]
    bundle = create(luna, tree={"head": "a" * 40, "commits": [commit], "uncommitted": changes})
    tree, export = luna.get(f"bundles/{bundle}/tree/"), Export(luna.call("GET", f"bundles/{bundle}/export/").content)
    forget_bundles()
    luna.post("bundles/import/", export.data)
    assert luna.get(f"bundles/{bundle}/tree/") == tree
    forget_bundles()
    (record,), leaked = export.records, export.add(GITHUB_TOKEN.encode())
    record["title"], record["tree"]["commits"][0]["content"] = GITHUB_TOKEN, leaked
    record["tree"]["uncommitted"][0] |= {"content": leaked, "sha256": leaked}
    assert luna.post("bundles/import/", export.written())["masked"] == 3
    assert not is_stored_anywhere(GITHUB_TOKEN)


def test_a_version_1_export_imports_even_with_a_file_that_now_counts_as_secret(luna, export):
    export.index["version"] = 1
    for record in export.records:
        del record["tree"], record["opening"]
    assert luna.post("bundles/import/", export.written())["imported"] == []
    forget_bundles()
    export.records[0]["files"][0]["path"] = ".dev.vars"
    parent, _ = luna.post("bundles/import/", export.written())["imported"]
    assert ".dev.vars (1 line, 4 B) [not saved: a key or .env file]" in cat(luna, parent)
