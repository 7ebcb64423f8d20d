import json

import pyjson5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hcom_cli.hooks.settings_file import SettingsFile
from tests.support.live import Machine

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
THEIR_HOOK = {"hooks": [{"type": "command", "command": "notify-send 'hcom hook claude'"}]}


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path, PATH=str(tmp_path))


def saved(machine, tool, data):
    path = machine.home / FILES[tool]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


def state(machine, tool):
    return machine.json("hooks", "status", tool, "--json")[0]


@pytest.mark.parametrize("tool", FILES)
def test_installing_twice_and_removing_leaves_a_crlf_file_as_it_was(machine, tool):
    theirs = {"permissions": {"deny": ["Read(é)"]}, "hooks": {"SessionStart": [THEIR_HOOK], "Other": []}, "last": 1.0}
    original = json.dumps(theirs, indent=4, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig")
    path = saved(machine, tool, original)
    path.chmod(0o640)

    machine.hcom("hooks", "install", tool)
    once = path.read_bytes()
    machine.hcom("hooks", "install", tool)
    assert path.read_bytes() == once and once.count(b"\n") == once.count(b"\r\n")
    their_hook, ours = json.loads(once)["hooks"]["SessionStart"]
    assert their_hook == THEIR_HOOK and ours["hooks"][0]["command"].endswith(f"hcom hook {tool}")
    assert state(machine, tool)["state"] == "installed"

    machine.hcom("hooks", "remove", tool)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (original, 0o640)
    assert state(machine, tool)["state"] == "not installed"


def test_comments_and_a_link_survive(machine):
    original = '// Mine\n{\n\t"ui": {"hooks": "}"}, /* "hooks": 1, */\n\t"url": "http://x" // Last\n}\n'
    dotfile, link = machine.home / "dotfile.json", saved(machine, "gemini", b"")
    dotfile.write_text(original)
    link.unlink()
    link.symlink_to(dotfile)
    machine.hcom("hooks", "install")
    assert link.is_symlink() and "BeforeAgent" in pyjson5.decode(dotfile.read_text())["hooks"]
    assert not (machine.home / ".claude").exists()
    machine.hcom("hooks", "remove")
    assert dotfile.read_text() == original


@given(
    st.dictionaries(st.sampled_from(["a", "hooks", '"}', "//"]), st.sampled_from([{}, {"hooks": [1, ","]}])),
    st.sampled_from([{}, {"Stop": []}]),
    st.sampled_from([None, 2, "\t"]),
)
def test_only_the_hooks_change_wherever_they_stand(tmp_path_factory, settings, hooks, indent):
    path = tmp_path_factory.getbasetemp() / "settings.json"
    path.write_text(json.dumps(settings, indent=indent))
    file = SettingsFile(path)
    if hooks != file.hooks:
        file.save(hooks)
    assert {"hooks": {}} | json.loads(path.read_text()) == settings | {"hooks": hooks}


def test_the_hooks_of_a_moved_hcom_are_replaced(machine):
    old = {"type": "command", "command": "exec '/old place/hcom' hook claude"}
    path = saved(machine, "claude", json.dumps({"hooks": {"Stop": [{"hooks": [old, *THEIR_HOOK["hooks"]]}]}}).encode())
    assert state(machine, "claude")["state"] == "outdated"
    machine.hcom("hooks", "install", "Claude")
    assert "old place" not in path.read_text() and json.loads(path.read_text())["hooks"]["Stop"][0] == THEIR_HOOK


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"model": ', "not valid JSON"),
        ("{}".encode("utf-16"), "UTF-8"),
        (b"[]", "JSON object"),
        (b'{"hooks": {"Stop": 1}}', "must be a list"),
        (b'{"hooks": {/* Mine */}}', "comments"),
    ],
)
def test_a_file_that_cannot_be_changed_safely_is_left_alone(machine, data, cause):
    path = saved(machine, "claude", data)
    saved(machine, "gemini", b"")
    result = machine.hcom("hooks", "install", status=1)
    assert cause in result.stderr and str(path) in result.stderr
    assert path.read_bytes() == data
    assert state(machine, "gemini")["state"] == "installed"


def test_the_user_is_told_that_codex_will_ask_and_nothing_answers_for_them(machine):
    result = machine.hcom("hooks", "install", "codex", env={"CODEX_HOME": str(machine.home / "elsewhere")})
    assert "trust" in result.stderr
    assert [path.name for path in (machine.home / "elsewhere").iterdir()] == ["hooks.json"]
