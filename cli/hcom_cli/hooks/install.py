"""Adds our hooks to a coding tool's user settings, and takes them out again."""

import os
import re
import shlex
import sys
import sysconfig
import tomllib
from pathlib import Path
from typing import Any, Literal

from hcom_cli.errors import CliError
from hcom_cli.hooks.settings_file import Hooks, SettingsFile
from hcom_cli.hooks.tools import MOMENTS, SHELL_VARIABLES

OUR_COMMAND = re.compile(r"exec .*hcom'? hook \w+( --wait)?")
TIMEOUT_SECONDS = 15
# The most that Codex allows while it is closing a turn or a session.
CLOSING_TIMEOUT_SECONDS = 3
# Nothing starts another waiter once this runs out. It is about the longest that a JavaScript timer can hold.
WAITER_TIMEOUT_SECONDS = 2_000_000
# A waiter ends by waking the session, so every prompt starts one: Esc would end that turn without a Stop.
WAITER_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "StopFailure")
SHELL_MATCHERS = {"claude": "Bash", "codex": "Bash|mcp__hcom__.*", "gemini": "run_shell_command|invoke_agent"}
TRUST_NOTICE = "Codex runs a hook only once you trust it. Start `codex` and review the hcom hooks when it asks."


def hcom_program() -> str:
    """By its full path, because the tool may be started where `hcom` is not on the PATH."""
    program = Path(sys.argv[0]).resolve()
    # Under `python -m hcom_cli`, the command is among that Python's scripts.
    return str(program if program.name == "hcom" else Path(sysconfig.get_path("scripts"), "hcom"))


def settings_path(tool: str) -> Path:
    if tool == "gemini":
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini", "settings.json")
    variable, name = ("CODEX_HOME", "hooks.json") if tool == "codex" else ("CLAUDE_CONFIG_DIR", "settings.json")
    return Path(os.environ.get(variable) or Path.home() / f".{tool}", name)


def state(tool: str) -> Literal["installed", "outdated", "not installed"]:
    hooks = SettingsFile(settings_path(tool)).hooks
    if _merged(hooks, _our_groups(tool)) == hooks:
        return "installed"
    return "not installed" if _merged(hooks, {}) == hooks else "outdated"


def reach_this_session() -> bool:
    """Whether the command is running in a coding tool that has our hooks."""
    tool = next((tool for tool, variable in SHELL_VARIABLES.items() if os.environ.get(variable)), None)
    try:
        return tool is not None and state(tool) != "not installed" and not awaits_trust(tool)
    except (CliError, OSError):
        return False


def install(tool: str) -> bool:
    """Returns whether anything changed."""
    return _replace_ours(tool, _our_groups(tool))


def remove(tool: str) -> bool:
    return _replace_ours(tool, {})


def awaits_trust(tool: str) -> bool:
    """Whether Codex has recorded no answer for one of our hooks. Only the user gives that answer."""
    if tool != "codex":
        return False
    path = settings_path(tool)
    try:
        answered = tomllib.loads(path.with_name("config.toml").read_text("utf-8-sig"))["hooks"]["state"]
    except (OSError, ValueError, KeyError):
        return True
    return any(
        f"{path.parent.resolve() / path.name}:{_snake_case(event)}:{number}:0" not in answered
        for event, groups in SettingsFile(path).hooks.items()
        if isinstance(groups, list)
        for number, group in enumerate(groups)
        if _without_ours(group) != [group]
    )


def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


def _replace_ours(tool: str, ours: Hooks) -> bool:
    file = SettingsFile(settings_path(tool))
    if odd := [event for event in ours if not isinstance(file.hooks.get(event, []), list)]:
        raise CliError(f'Cannot use {file.path}: "{odd[0]}" in its "hooks" must be a list. It was left as it is.')
    merged = _merged(file.hooks, ours)
    if merged != file.hooks:
        file.save(merged)
    return merged != file.hooks


def _our_groups(tool: str) -> Hooks:
    # With `exec`, the hook's parent is the tool itself, whose life is the agent's.
    command = f"exec {shlex.quote(hcom_program())} hook {tool}"
    groups: Hooks = {}
    for event, moment in MOMENTS[tool].items():
        seconds = CLOSING_TIMEOUT_SECONDS if moment in ("session_end", "interrupt") else TIMEOUT_SECONDS
        hooks = [{"type": "command", "command": command, "timeout": seconds}]
        if tool == "gemini":  # It counts in milliseconds, and shows a hook that has no name by its whole command.
            hooks[0] |= {"timeout": seconds * 1000, "name": "hcom"}
        if tool == "claude" and event in WAITER_EVENTS:
            waiter = {"type": "command", "command": f"{command} --wait", "timeout": WAITER_TIMEOUT_SECONDS}
            hooks.append({**waiter, "asyncRewake": True, "rewakeMessage": "hcom:", "rewakeSummary": "New hcom mail"})
        groups[event] = (
            {"matcher": SHELL_MATCHERS[tool], "hooks": hooks} if moment == "before_tool" else {"hooks": hooks}
        )
    return groups


def _merged(hooks: Hooks, ours: Hooks) -> Hooks:
    merged = {}
    for event in hooks | ours:
        groups = hooks.get(event, [])
        if not isinstance(groups, list):  # Gemini CLI has kept options among the events.
            merged[event] = groups
            continue
        kept = [other for group in groups for other in _without_ours(group)]
        if event in ours:
            # Codex trusts a hook by its position, so ours keeps the place that it had.
            kept.insert(groups.index(ours[event]) if ours[event] in groups else len(kept), ours[event])
        if kept or not groups:
            merged[event] = kept
    return merged


def _without_ours(group: Any) -> list[Any]:
    """The group with other people's hooks only, or nothing if all of them were ours."""
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list) or not group["hooks"]:
        return [group]
    others = [hook for hook in group["hooks"] if not _is_ours(hook)]
    return [{**group, "hooks": others}] if others else []


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and bool(OUR_COMMAND.fullmatch(str(hook.get("command"))))
