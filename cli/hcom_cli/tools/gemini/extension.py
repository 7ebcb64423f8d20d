"""Gemini CLI has no option that adds an MCP server, but a launch can turn on an extension that is otherwise off."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from hcom_cli import __version__
from hcom_cli.hooks.install import hcom_program
from hcom_cli.mcp_server.access import PRE_APPROVED
from hcom_cli.shared.atomic import atomic_write

NAME = "hcom"
MANIFEST = "gemini-extension.json"
DESCRIPTION = "The hcom message bus. `hcom gemini` turns it on for its own session."
OFF_EVERYWHERE = {"overrides": ["!/*"]}
# The lowest priority, so that any rule of the user's prevails. Plan mode keeps its own rules.
# With mcpName and short names, Gemini CLI would warn at each start that "prepare" is a slip for "replace".
POLICY = f"""[[rule]]
toolName = {json.dumps([f"mcp_{NAME}_{tool}" for tool in PRE_APPROVED])}
decision = "allow"
priority = 0
modes = ["default", "autoEdit"]
"""


class Extensions:
    """The user's extensions. Raises OSError or ValueError for a file that is not as Gemini CLI writes it."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "extensions"
        self.ours = self.folder / NAME
        self.policy_file = self.ours / "approved-tools.toml"
        self.switches_file = self.folder / "extension-enablement.json"

    def enabled_here(self) -> list[str]:
        """The names of those that a session in this folder would have, without ours."""
        switches = _read(self.switches_file)
        names = [name for folder in sorted(self.folder.glob("*/")) if (name := _name_of(folder)) not in ("", NAME)]
        return [name for name in names if _is_on(switches.get(name, {}).get("overrides", []))]

    def check(self) -> None:
        """That the user's can all be named, and that ours can be written."""
        self.enabled_here()
        if any(self.ours.glob("*")) and not self._holds_ours():
            raise ValueError(f"{self.ours} holds another extension")
        if self.folder.exists() and not os.access(self.folder, os.W_OK):
            raise ValueError(f"{self.folder} is read-only")

    def install_ours(self) -> None:
        self.ours.mkdir(parents=True, exist_ok=True)
        # First, so that no other session ever finds it on.
        if NAME not in (switches := _read(self.switches_file)):
            _write(self.switches_file, json.dumps({**switches, NAME: OFF_EVERYWHERE}, indent=2))
        servers = {NAME: {"command": hcom_program(), "args": ["mcp"]}}
        manifest = {"name": NAME, "version": __version__, "description": DESCRIPTION, "mcpServers": servers}
        _write(self.ours / MANIFEST, json.dumps(manifest, indent=2))
        _write(self.policy_file, POLICY)

    def remove_ours(self) -> None:
        if self._holds_ours():
            switches = _read(self.switches_file)
            shutil.rmtree(self.ours)
            if switches.pop(NAME, None):
                _write(self.switches_file, json.dumps(switches, indent=2))

    def _holds_ours(self) -> bool:
        return _read(self.ours / MANIFEST).get("description") == DESCRIPTION


def _name_of(folder: Path) -> str:
    origin = _read(folder / ".gemini-extension-install.json")
    source = Path(origin.get("source", "")) if origin.get("type") == "link" else folder
    return str(_read(source / MANIFEST).get("name", ""))


def _is_on(rules: list[str]) -> bool:
    """A rule is a folder, with ! before it for off and * after it for all below. The last that matches decides."""
    here = f"{Path.cwd()}/"
    for rule in reversed(rules):
        folder = rule.removeprefix("!")
        if here.startswith(folder[:-1]) if folder.endswith("*") else here == folder:
            return folder == rule
    return True


def _read(file: Path) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError:
        content = None
    if not isinstance(content, dict):
        raise ValueError(f"{file} is not a JSON object")
    return content


def _write(file: Path, text: str) -> None:
    if not file.exists() or file.read_bytes() != text.encode():
        # A dotfile manager's link must stay a link.
        with atomic_write(file.resolve(), keep_mode=True) as draft:
            draft.write(text.encode())
