import shlex
import tomllib

import pytest

from hcom_cli.errors import CliError
from hcom_cli.hooks import install
from hcom_cli.hooks.primer import HANDOFF_PROMPT, OPENING_PROMPT
from hcom_cli.mcp_server.access import PRE_APPROVED
from hcom_cli.tools.codex.adapter import ADAPTER as CODEX

THREAD = "01a2d5f1-a88b-7222-b56b-7497380c9cad"


@pytest.mark.parametrize("typed", ["mcp list", "-c a=b login", "--version", "exec --help", "exec help", "queue -m x"])
def test_a_command_that_opens_no_session_is_known(typed):
    assert not CODEX.starts_session(shlex.split(typed))


@pytest.mark.parametrize("typed", ["", "-m mcp", "-- mcp", "'mcp list'", "exec login", "resume update", "-i a.png mcp"])
def test_a_prompt_or_a_value_is_not_taken_for_a_command(typed):
    assert CODEX.starts_session(shlex.split(typed))


@pytest.mark.parametrize(
    ("typed", "thread"),
    [
        (f"resume {THREAD}", THREAD),
        (f"-m gpt resume --all {THREAD.upper()} 'Go on'", THREAD),
        (f"exec resume {THREAD}", THREAD),
        (f"resume --last {THREAD}", ""),
        ("resume", ""),
        ("resume a-name", ""),
        (f"fork {THREAD}", None),
        ("-- resume", None),
    ],
)
def test_the_thread_to_resume_is_read_from_the_arguments(typed, thread):
    assert CODEX.resumed_session(shlex.split(typed)) == thread


@pytest.mark.parametrize(
    ("typed", "has_handoff", "added"),
    [
        ("", False, ["--", OPENING_PROMPT]),
        ("-m gpt -i a.png b.png", False, ["--", OPENING_PROMPT]),
        ("--search --", False, [OPENING_PROMPT]),
        ("'Fix it'", True, []),
        ("resume --last", False, []),
        ("exec", False, []),
        ("resume", True, []),
        *((typed, True, ["--", HANDOFF_PROMPT]) for typed in ("", "exec", "resume --last", f"resume {THREAD}")),
    ],
)
def test_a_first_prompt_is_added_where_one_is_needed_and_fits(typed, has_handoff, added):
    own = shlex.split(typed)
    arguments = CODEX.launch_arguments(own, has_handoff=has_handoff)
    assert arguments[0] == "--no-daemon"
    assert arguments[len(arguments) - len(own + added) :] == own + added
    assert sum(word in (OPENING_PROMPT, HANDOFF_PROMPT) for word in arguments) == bool(added)


def test_only_the_harmless_mcp_tools_are_approved(monkeypatch):
    monkeypatch.setenv("HCOM_DIR", "elsewhere")
    server = tomllib.loads(CODEX.launch_arguments([])[2])["mcp_servers"]["hcom"]
    modes = {name: tool["approval_mode"] for name, tool in server["tools"].items()}
    assert {name for name in modes if modes[name] == "approve"} == set(PRE_APPROVED)
    assert modes["apply_bundle"] == "prompt" and "default_tools_approval_mode" not in server
    assert {"HCOM_DIR", "HCOM_NAME", "HCOM_LAUNCH"} <= set(server["env_vars"])


def test_a_session_that_would_run_elsewhere_is_refused():
    with pytest.raises(CliError, match="elsewhere"):
        CODEX.launch_arguments(["--remote=ws://127.0.0.1:1"])


def test_each_reason_for_skipped_hooks_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    install.install(CODEX)
    assert "trust" in CODEX.why_hooks_are_off([])
    assert CODEX.why_hooks_are_off(["--dangerously-bypass-hook-trust"]) == ""

    events = "session_start user_prompt_submit pre_tool_use permission_request post_tool_use stop interrupt"
    answers = "".join(
        f'[hooks.state."{tmp_path}/hooks.json:{event}:0:0"]\ntrusted_hash = "sha256:0"\n'
        for event in [*events.split(), "subagent_stop", "session_end"]
    )
    for more, own, reason in [
        ("", ["--disable", "hooks"], "--disable hooks"),
        ("[features]\nhooks = false", [], "codex features enable hooks"),
        ("enabled = false", [], "/hooks"),
    ]:
        (tmp_path / "config.toml").write_text(answers + more)
        assert reason in CODEX.why_hooks_are_off(own)
    (tmp_path / "config.toml").write_text(answers)
    assert CODEX.why_hooks_are_off([]) == ""
