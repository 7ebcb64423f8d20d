"""The flags and settings that make Claude Code skip the user's hooks."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from hcom_cli.tools.claude.launch import value_of

MANAGED_SETTINGS = (
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
)


def why_hooks_are_off(own: list[str], user_settings: Path) -> str:
    for flag in ("--bare", "--safe-mode"):
        if value_of(own, flag) is not None:
            return f"{flag} skips hooks: leave it out"
    sources = value_of(own, "--setting-sources")
    if sources is not None and "user" not in map(str.strip, sources.split(",")):
        return "--setting-sources leaves out the user's settings: add `user` to it"
    for path in MANAGED_SETTINGS:
        if _settings(path).get("allowManagedHooksOnly"):
            return f"{path} allows only managed hooks: ask its administrator"
    # The first that has the key decides.
    local = (str(Path(".claude", name).absolute()) for name in ("settings.local.json", "settings.json"))
    for source in (*MANAGED_SETTINGS, value_of(own, "--settings") or "{}", *local, str(user_settings)):
        if (is_off := _settings(source).get("disableAllHooks")) is not None:
            where = "--settings" if _is_json(source) else source
            return f"disableAllHooks is set in {where}: take it out" if is_off else ""
    return ""


def _is_json(source: str) -> bool:
    return source.lstrip().startswith("{")


def _settings(source: str) -> dict[str, Any]:
    """`source` is JSON, or a file's path. Claude Code has its own words for one that cannot be read."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(source if _is_json(source) else Path(source).read_bytes()))
    return {}
