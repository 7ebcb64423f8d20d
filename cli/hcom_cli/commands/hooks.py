import shutil

from hcom_cli.arguments import Parser
from hcom_cli.errors import CliError
from hcom_cli.hooks import install
from hcom_cli.hooks.tools import TITLES
from hcom_cli.output import print_json, tell
from hcom_cli.shared.text.terminal import safe_line


def main(argv: list[str], name: str | None) -> int:
    parser = Parser(
        "hooks",
        "Add hcom's hooks to a coding tool's user settings, or take them out. All else in the file is kept.\n"
        "They do nothing in a session until it joins, by `hcom claude|codex|gemini` or by running `hcom start`.",
        ["hcom hooks install", "hcom hooks status", "hcom hooks remove codex"],
    )
    parser.add_argument("action", nargs="?", default="status", choices=("install", "status", "remove"))
    parser.add_argument("tool", nargs="?", type=str.lower, choices=tuple(TITLES), help="all that are here if none")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    tools = [args.tool] if args.tool else [tool for tool in TITLES if args.action != "install" or _is_here(tool)]
    if not tools:
        raise CliError(f"Found none of {', '.join(TITLES.values())}.", "Name one to install its hooks anyway.")
    reports = []
    for tool in tools:
        try:
            reports.append(_act(args.action, tool))
        except (CliError, OSError) as error:  # One tool's broken settings are no reason to skip the others.
            tell(f"Error: {error}")
    if args.json:
        print_json(reports)
    for report in [] if args.json else reports:
        print(safe_line(f"{report['tool']:<8}{report['state']:<15}{report['path']}"))
    if any(report["state"] == "outdated" for report in reports):
        tell("`hcom hooks install` brings outdated hooks up to date.")
    if any(report["awaits_trust"] for report in reports):
        tell(install.TRUST_NOTICE)
    return int(len(reports) < len(tools))


def _is_here(tool: str) -> bool:
    return bool(shutil.which(tool)) or install.settings_path(tool).parent.is_dir()


def _act(action: str, tool: str) -> dict[str, str | bool]:
    if action == "install":
        install.install(tool)
    elif action == "remove":
        install.remove(tool)
    state = install.state(tool)
    awaits_trust = state != "not installed" and install.awaits_trust(tool)
    return {"tool": tool, "state": state, "path": str(install.settings_path(tool)), "awaits_trust": awaits_trust}
