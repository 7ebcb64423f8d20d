import base64

import pytest

from tests.bundles.making import GITHUB_TOKEN, body, cat, is_stored_anywhere, talk

VALUE = "plain-words-that-no-pattern-finds"


@pytest.mark.parametrize(
    ("snapshot", "why"),
    [
        ({"path": ".env"}, "a key or .env file"),
        ({"path": "settings.txt", "given": "deploy/.env.production"}, "a key or .env file"),
        ({"path": "local.toml", "ignored": True}, "git ignores it"),
        ({"path": "data.bin", "base64": base64.b64encode(VALUE.encode() + b"\0").decode()}, "not text"),
    ],
)
def test_some_files_go_in_as_metadata_only_even_if_their_text_is_sent(luna, snapshot, why):
    text = {} if "base64" in snapshot else {"text": VALUE}
    created = luna.post("bundles/", body(snapshots=[{**snapshot, **text, "diff": f"+{VALUE}"}]))
    assert created["warnings"] == [f"{snapshot['path']} goes in as metadata only: {why}."]
    assert f"[not saved: {why}]" in cat(luna, created["bundle_id"])
    assert why in luna.refused(f"bundles/{created['bundle_id']}/file/?path={snapshot['path']}")["detail"]
    assert not is_stored_anywhere(VALUE)


def test_the_diff_of_a_deleted_env_file_stays_out(luna):
    luna.post("bundles/", body(files={".env": {"git_status": "deleted", "diff": f"-{VALUE}"}}))
    assert not is_stored_anywhere(VALUE)


def test_credentials_are_masked_in_files_diffs_and_transcripts_and_the_author_is_told(luna):
    talk(luna, 1, 1, output=f"using {GITHUB_TOKEN}")
    wide = base64.b64encode(f"é {GITHUB_TOKEN}".encode("utf-16")).decode()
    files = {
        "a.py": f"x = '{GITHUB_TOKEN}'",
        "b.py": {"text": VALUE, "diff": f"-{GITHUB_TOKEN}"},
        "c.txt": {"base64": wide},
    }
    created = luna.post("bundles/", body(files=files, transcript=["1:detailed"]))
    assert created["warnings"] == [
        "Masked 1 credential in a.py.",
        "Masked 1 credential in the diff of b.py.",
        "Masked 1 credential in c.txt.",
        "Credentials are masked in the transcript, in 1.",
    ]
    assert cat(luna, created["bundle_id"], contents=True).count("[masked]") == 4
    assert is_stored_anywhere(VALUE)
    assert not is_stored_anywhere(GITHUB_TOKEN)


def test_the_manifest_asks_only_for_what_may_be_saved(luna):
    files = {"a.py": {"size": 9}, ".env": {"size": 9}, "big.log": {"size": 10**10}, "x": {"size": 9, "ignored": True}}
    assert luna.post("bundles/manifest/", body(files=files))["wanted"] == ["a.py"]
