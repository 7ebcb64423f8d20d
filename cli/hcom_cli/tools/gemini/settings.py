"""What Gemini CLI's own settings say of a session in this folder. They are only read here."""

import os
import sys
from pathlib import Path
from typing import Any

from hcom_cli.errors import CliError
from hcom_cli.hooks.settings_file import SettingsFile

SYSTEM_FOLDER = "/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli"


def values_of(home: Path, *keys: str) -> list[Any]:
    """A setting's value in each file that has it, the one that prevails last. `home` is ~/.gemini."""
    system = Path(os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or Path(SYSTEM_FOLDER, "settings.json"))
    defaults = Path(os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or system.with_name("system-defaults.json"))
    values: list[Any] = [
        _read(file) for file in (defaults, home / "settings.json", Path(".gemini/settings.json"), system)
    ]
    for key in keys:
        values = [value[key] for value in values if isinstance(value, dict) and key in value]
    return values


def why_hooks_are_off(home: Path, arguments: list[str]) -> str:
    if variable := stripping_variable():
        return f"With {variable} set, Gemini CLI hides hcom's variables. Run `env -u {variable} hcom gemini`."
    if values_of(home, "hooksConfig", "enabled")[-1:] == [False]:
        return "Gemini CLI's settings turn hooks off. Set hooksConfig.enabled to true."
    if any("hcom" in names for names in values_of(home, "hooksConfig", "disabled") if isinstance(names, list)):
        return "Gemini CLI's settings turn the hcom hook off. Run `/hooks enable hcom` in it."
    if "--skip-trust" not in arguments and not _trusts_this_folder(home):
        return "Gemini CLI runs no hook in an untrusted folder. Trust this one when it asks, or with /permissions."
    return ""


def stripping_variable() -> str:
    """The variable, if any, by which Gemini CLI takes itself to be in GitHub Actions, and so strips the environment."""
    return "GITHUB_SHA" if os.environ.get("GITHUB_SHA") else "SURFACE" if os.environ.get("SURFACE") == "Github" else ""


def _trusts_this_folder(home: Path) -> bool:
    forced = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if forced == "false" or os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return False
    if forced == "true" or values_of(home, "security", "folderTrust", "enabled")[-1:] == [False]:
        return True
    rules = _read(Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or home / "trustedFolders.json"))
    for rule in sorted(rules, key=len, reverse=True):
        folder = Path(rule).parent if rules[rule] == "TRUST_PARENT" else Path(rule)
        if Path.cwd().is_relative_to(folder.resolve()):
            return rules[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _read(file: Path) -> dict[str, Any]:
    """Gemini CLI itself names a file that it cannot read, and does not start."""
    try:
        return dict(SettingsFile(file).settings)
    except (CliError, OSError):
        return {}
