"""Which `hcom` the PATH finds, and each coding tool with its hooks."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from hcom_cli.doctor.finding import Finding
from hcom_cli.errors import CliError
from hcom_cli.hooks import install
from hcom_cli.mcp_server.sdk import check_mcp_is_installed
from hcom_cli.tools.adapter import Adapter


def check_path() -> Finding:
    """Another `hcom` is never run to ask what it is: the original tool has that name too, and sets itself up."""
    ours, found = install.hcom_program(), shutil.which("hcom")
    if found and os.path.realpath(found) == os.path.realpath(ours):
        return Finding("path", "ok", found)
    cause = f"`hcom` is {found}, which is another program or copy" if found else "There is no `hcom` on the PATH"
    fix = f'export PATH={shlex.quote(str(Path(ours).parent))}:"$PATH"'
    return Finding("path", "fault", f"{cause}. This one is {ours}.", fix)


def check_tool(tool: Adapter) -> Iterator[Finding]:
    if not (program := shutil.which(tool.name)):
        yield Finding(tool.name, "skipped", f"{tool.title} is not on the PATH")
        return
    yield Finding(tool.name, "ok", program)
    try:
        yield from list(_hook_faults(tool)) or [Finding(f"{tool.name} hooks", "ok", str(tool.settings_path()))]
    except (CliError, OSError) as error:
        yield Finding(f"{tool.name} hooks", "fault", str(error), _editing(tool.settings_path()))
    if tool.launches_with_mcp:
        try:
            check_mcp_is_installed(tool.name)
        except CliError as error:
            yield Finding(f"{tool.name} mcp", "fault", error.detail, "pip install './cli[mcp]'  # in the checkout")


def _hook_faults(tool: Adapter) -> Iterator[Finding]:
    check = f"{tool.name} hooks"
    if (state := install.state(tool)) != "installed":
        yield Finding(
            check, "fault", f"They are {state}, in {tool.settings_path()}.", f"hcom hooks install {tool.name}"
        )
    elif tool.awaits_trust():
        yield Finding(check, "fault", tool.trust_notice, tool.name)
    if (reason := tool.why_hooks_are_off([])) and reason != tool.trust_notice:
        # The reason ends with the remedy, which is not always a command.
        remedy = re.split(r"[.:] ", reason)[-1]
        if command := re.fullmatch(r"Run `([^`]+)`\.", remedy):
            remedy = command[1]
        elif file := re.search(r" is set in (/.+): ", reason):
            remedy = f"{_editing(file[1])}  # {remedy}"
        yield Finding(check, "fault", reason, remedy)


def _editing(file: Path | str) -> str:
    return f"${{EDITOR:-vi}} {shlex.quote(str(file))}"
