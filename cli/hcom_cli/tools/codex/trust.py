"""Codex runs a hook only once its user has agreed to it. hcom reads those answers, and never writes one."""

import re
import tomllib
from pathlib import Path

from hcom_cli.hooks.install import places_of_our_hooks


def has_unanswered_hook(hooks_file: Path) -> bool:
    try:
        answered = tomllib.loads(hooks_file.with_name("config.toml").read_text("utf-8-sig"))["hooks"]["state"]
    except (OSError, ValueError, KeyError):
        return True
    return any(
        f"{hooks_file.parent.resolve() / hooks_file.name}:{_snake_case(event)}:{number}:0" not in answered
        for event, number in places_of_our_hooks(hooks_file)
    )


def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()
