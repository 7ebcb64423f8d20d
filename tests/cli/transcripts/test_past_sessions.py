import json

import pytest

from hcom_cli.transcripts.past_sessions import newest_session
from tests.support.live import SAMPLES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", {"HOME": str(tmp_path / "home"), "PATH": "/usr/bin:/bin"})
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def test_a_folder_in_which_no_tool_has_run_has_no_session(folder):
    assert newest_session(folder) is None


def test_a_session_is_found_in_its_tools_own_files(folder):
    first, *rest = (SAMPLES / "codex/transcript.jsonl").read_text().splitlines()
    facts = json.loads(first)
    facts["payload"]["cwd"] = str(folder)
    file = folder.parent / "home/.codex/sessions/2026/01/01/rollout-one.jsonl"
    file.parent.mkdir(parents=True)
    file.write_text("\n".join([json.dumps(facts), *rest, ""]))
    found = newest_session(folder)
    assert (found.tool, found.path, found.facts.id) == ("codex", file, facts["payload"]["id"])
    assert found.first_prompt
