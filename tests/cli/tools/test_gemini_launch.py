import json
import shlex
import tomllib
from pathlib import Path

import pytest

from hcom_cli.hooks.primer import HANDOFF_PROMPT
from hcom_cli.mcp_server.access import PRE_APPROVED
from hcom_cli.tools.gemini.adapter import ADAPTER as GEMINI

SESSION = "606a8f52-a1cb-443f-bab6-28f6bac2544e"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in ("GITHUB_SHA", "SURFACE", "HCOM_TOKEN", "GEMINI_CLI_TRUST_WORKSPACE"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", str(tmp_path / "system.json"))
    save(tmp_path / ".gemini/trustedFolders.json", {str(tmp_path): "TRUST_FOLDER"})
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / ".gemini"


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def given(arguments, option):
    return [word.partition("=")[2] for word in arguments if word.startswith(f"{option}=")]


@pytest.mark.parametrize(
    ("typed", "starts", "resumed"),
    [
        ("mcp list", False, None),
        ("--list-sessions", False, None),
        ("-p mcp", True, None),
        ("-r", True, ""),
        ("--resume -y", True, ""),
        ("--resume latest", True, ""),
        (f"--resume={SESSION}", True, SESSION),
    ],
)
def test_the_arguments_say_whether_and_which_session_opens(typed, starts, resumed):
    assert (GEMINI.starts_session(shlex.split(typed)), GEMINI.resumed_session(shlex.split(typed))) == (starts, resumed)


@pytest.mark.parametrize(("typed", "added"), [("-m pro", 1), ("-r", 1), ("-y Review", 0), ("-i Review", 0)])
def test_a_handoff_brings_a_prompt_unless_there_is_one(typed, added):
    arguments = GEMINI.launch_arguments(shlex.split(typed), has_handoff=True)
    assert sum(HANDOFF_PROMPT in word for word in arguments) == added


def test_the_server_is_added_to_the_extensions_and_policies_that_the_user_has(home, tmp_path):
    for name in ("plain", "off", "on-here", "off-here"):
        save(home / f"extensions/{name}-folder/gemini-extension.json", {"name": name})
    save(tmp_path / "source/gemini-extension.json", {"name": "linked"})
    save(home / "extensions/x/.gemini-extension-install.json", {"type": "link", "source": str(tmp_path / "source")})
    rules = {"off": ["!/*"], "on-here": ["!/*", f"{tmp_path}/*"], "off-here": [f"!{Path.cwd()}/"]}
    switches = {name: {"overrides": overrides} for name, overrides in rules.items()}
    save(switches_file := home / "extensions/extension-enablement.json", switches)

    arguments = GEMINI.launch_arguments(["-m", "pro"])

    assert GEMINI.launch_arguments(["-m", "pro"]) == arguments
    assert GEMINI.has_mcp(arguments) and GEMINI.launch_notices(arguments) == []
    assert given(arguments, "--extensions") == ["hcom", "on-here", "plain", "linked"]
    theirs, ours = given(arguments, "--policy")
    assert theirs == str(home / "policies")
    (rule,) = tomllib.loads(Path(ours).read_text())["rule"]
    assert rule["toolName"] == [f"mcp_hcom_{tool}" for tool in PRE_APPROVED]
    assert json.loads(switches_file.read_text()) == {**switches, "hcom": {"overrides": ["!/*"]}}

    GEMINI.remove_extras()
    assert json.loads(switches_file.read_text()) == switches and not (home / "extensions/hcom").exists()


def test_extensions_and_policies_that_the_user_names_are_not_widened(home):
    save(home / "extensions/other/gemini-extension.json", {"name": "other"})
    arguments = GEMINI.launch_arguments(["-e", "mine", "--policy", "mine.toml"])
    assert (given(arguments, "--extensions"), len(given(arguments, "--policy"))) == (["hcom"], 1)


@pytest.mark.parametrize(
    ("file", "content", "own", "cause"),
    [
        ("settings.json", {"policyPaths": ["rules"]}, [], "policyPaths"),
        ("../project/.gemini/settings.json", {"policyPaths": ["rules"]}, [], "policyPaths"),
        ("../system.json", {"mcp": {"allowed": ["other"]}}, [], "only other"),
        ("settings.json", {}, ["-e", "none"], "extensions off"),
        ("extensions/hcom/gemini-extension.json", {"name": "hcom"}, [], "another extension"),
        ("extensions/extension-enablement.json", [], [], "not a JSON object"),
    ],
)
def test_where_something_could_be_lost_the_launch_is_left_alone_and_a_rule_is_given(home, file, content, own, cause):
    save(home / file, content)
    assert GEMINI.launch_arguments(own) == own and not GEMINI.has_mcp(own)
    (notice,) = GEMINI.launch_notices(own)
    assert cause in notice
    assert tomllib.loads(notice[notice.index("[[rule]]") :])["rule"][0]["commandPrefix"] == "hcom send"
    assert json.loads((home / file).read_text()) == content


def test_each_reason_for_skipped_hooks_is_named(home, tmp_path, monkeypatch):
    assert GEMINI.why_hooks_are_off([]) == ""
    for settings, reason in [({"enabled": False}, "hooksConfig.enabled"), ({"disabled": ["hcom"]}, "/hooks enable")]:
        save(home / "settings.json", {"hooksConfig": settings})
        assert reason in GEMINI.why_hooks_are_off([])
    save(home / "settings.json", {})
    save(home / "trustedFolders.json", {str(tmp_path): "TRUST_FOLDER", str(Path.cwd()): "DO_NOT_TRUST"})
    assert "untrusted folder" in GEMINI.why_hooks_are_off([])
    assert GEMINI.why_hooks_are_off(["--skip-trust"]) == ""
    monkeypatch.setenv("GITHUB_SHA", "abc")
    assert "env -u GITHUB_SHA" in GEMINI.why_hooks_are_off(["--skip-trust"])
