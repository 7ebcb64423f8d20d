"""Adds our hooks to a coding tool's user settings, and takes them out again."""

import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path
from typing import Any, Literal

from hcom_cli import tools
from hcom_cli.errors import CliError
from hcom_cli.hooks.settings_file import Hooks, SettingsFile
from hcom_cli.tools.adapter import Adapter

OUR_COMMAND = re.compile(r"exec .*hcom'? hook \w+( --wait)?")
TIMEOUT_SECONDS = 15
# The most that Codex allows while it is closing a turn or a session.
CLOSING_TIMEOUT_SECONDS = 3


def hcom_program() -> str:
    """By its full path, because the tool may be started where `hcom` is not on the PATH."""
    program = Path(sys.argv[0]).resolve()
    # Under `python -m hcom_cli`, the command is among that Python's scripts.
    return str(program if program.name == "hcom" else Path(sysconfig.get_path("scripts"), "hcom"))


def state(tool: Adapter) -> Literal["installed", "outdated", "not installed"]:
    hooks = SettingsFile(tool.settings_path()).hooks
    if _merged(hooks, _our_groups(tool)) == hooks:
        return "installed"
    return "not installed" if _merged(hooks, {}) == hooks else "outdated"


def reach_this_session() -> bool:
    """Whether the command is running in a coding tool that has our hooks."""
    tool = next((tool for tool in tools.innermost_first() if os.environ.get(tool.shell_variable)), None)
    try:
        return tool is not None and state(tool) != "not installed" and not tool.awaits_trust()
    except (CliError, OSError):
        return False


def install(tool: Adapter) -> bool:
    """Returns whether anything changed."""
    return _replace_ours(tool, _our_groups(tool))


def remove(tool: Adapter) -> bool:
    return _replace_ours(tool, {})


def places_of_our_hooks(settings_path: Path) -> list[tuple[str, int]]:
    """Each event that has a hook of ours, with the position of its group."""
    return [
        (event, number)
        for event, groups in SettingsFile(settings_path).hooks.items()
        if isinstance(groups, list)
        for number, group in enumerate(groups)
        if _without_ours(group) != [group]
    ]


def _replace_ours(tool: Adapter, ours: Hooks) -> bool:
    file = SettingsFile(tool.settings_path())
    if odd := [event for event in ours if not isinstance(file.hooks.get(event, []), list)]:
        raise CliError(f'Cannot use {file.path}: "{odd[0]}" in its "hooks" must be a list. It was left as it is.')
    merged = _merged(file.hooks, ours)
    if merged != file.hooks:
        file.save(merged)
    return merged != file.hooks


def _our_groups(tool: Adapter) -> Hooks:
    # With `exec`, the hook's parent is the tool itself, whose life is the agent's.
    command = f"exec {shlex.quote(hcom_program())} hook {tool.name}"
    groups: Hooks = {}
    for event, moment in tool.moments.items():
        seconds = CLOSING_TIMEOUT_SECONDS if moment in ("session_end", "interrupt") else TIMEOUT_SECONDS
        hooks = tool.hook_entries(event, command, seconds)
        groups[event] = {"matcher": tool.watched_calls, "hooks": hooks} if moment == "before_tool" else {"hooks": hooks}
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
