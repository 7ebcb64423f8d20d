"""Whether Codex will run our hooks. It asks its user about each: hcom reads those answers, and never writes one."""

import re
import tomllib
from pathlib import Path
from typing import Any

from hcom_cli.hooks.install import places_of_our_hooks
from hcom_cli.tools.codex.command_line import CommandLine


def has_unanswered_hook(hooks_file: Path) -> bool:
    return None in _answers(hooks_file)


def why_hooks_are_off(hooks_file: Path, line: CommandLine) -> str:
    if ("--disable", "hooks") in line.options:
        return "`--disable hooks` turns hooks off. Leave it out."
    config_file = hooks_file.with_name("config.toml")
    if _table(config_file, "features").get("hooks") is False and ("--enable", "hooks") not in line.options:
        return f"Hooks are turned off in {config_file}. Run `codex features enable hooks`."
    if any(answer and answer.get("enabled") is False for answer in _answers(hooks_file)):
        return f"An hcom hook is turned off in {config_file}. Turn it on with /hooks in Codex."
    return ""


def _answers(hooks_file: Path) -> list[dict[str, Any] | None]:
    stored = _table(hooks_file.with_name("config.toml"), "hooks").get("state", {})
    return [
        stored.get(f"{hooks_file.parent.resolve() / hooks_file.name}:{_snake_case(event)}:{number}:0")
        for event, number in places_of_our_hooks(hooks_file)
    ]


def _table(config_file: Path, name: str) -> dict[str, Any]:
    try:
        return dict(tomllib.loads(config_file.read_text("utf-8-sig"))[name])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()
