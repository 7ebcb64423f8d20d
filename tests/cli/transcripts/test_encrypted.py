import subprocess

from hcom_cli.transcripts.encrypted import withhold_encrypted_files
from tests.bundles.making import is_stored_anywhere


def test_a_file_that_git_encrypts_is_withheld_even_if_its_text_comes_in_a_later_upload(luna, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".gitattributes").write_text("vault.yml filter=git-crypt\n")
    vault, plain = tmp_path / "vault.yml", tmp_path / "plain.yml"
    vault.touch()
    plain.touch()
    uploads = [
        [{"key": "a", "command": "cat ./vault.yml"}, {"key": "b", "command": f"cat plain.yml {'x' * 300}"}],
        [{"key": "a", "output": "walrus"}, {"key": "b", "output": "heron"}],
        [{"key": "c", "file": str(vault), "input": '{"content": "walrus"}', "output": "walrus"}],
        [{"key": "d", "edits": [{"file": str(vault), "diff": "+walrus"}, {"file": str(plain), "diff": "+otter"}]}],
    ]
    for calls in uploads:
        entries = [{"exchange": "1", "kind": "tool", **call} for call in calls]
        withhold_encrypted_files(entries, str(tmp_path))
        luna.upload(*entries)
    assert [is_stored_anywhere(word) for word in ("walrus", "heron", "otter")] == [False, True, True]
