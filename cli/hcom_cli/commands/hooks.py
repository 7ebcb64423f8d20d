import shutil

from hcom_cli import tools
from hcom_cli.arguments import Parser
from hcom_cli.errors import CliError
from hcom_cli.hooks import install
from hcom_cli.output import print_json, tell
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.tools.adapter import Adapter


def main(argv: list[str], name: str | None) -> int:
    parser = Parser(
        "hooks",
        "Add hcom's hooks to a coding tool's user settings, or take them out. All else in the file is kept.\n"
        f"They do nothing in a session until it joins, by `hcom {'|'.join(tools.NAMES)}` or by running `hcom start`.",
        ["hcom hooks install", "hcom hooks status", f"hcom hooks remove {tools.NAMES[0]}"],
    )
    parser.add_argument("action", nargs="?", default="status", choices=("install", "status", "remove"))
    parser.add_argument("tool", nargs="?", type=str.lower, choices=tools.NAMES, help="all that are here if none")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    chosen = [tools.adapter_for(args.tool)] if args.tool else tools.adapters()
    if args.action == "install" and not args.tool:
        chosen = list(filter(_is_here, chosen))
    if not chosen:
        raise CliError(f"Found none of {tools.any_title()}.", "Name one to install its hooks anyway.")
    reports = []
    for tool in chosen:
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
    for report in reports:
        if report["awaits_trust"]:
            tell(tools.adapter_for(str(report["tool"])).trust_notice)
    return int(len(reports) < len(chosen))


def _is_here(tool: Adapter) -> bool:
    return bool(shutil.which(tool.name)) or tool.settings_path().parent.is_dir()


def _act(action: str, tool: Adapter) -> dict[str, str | bool]:
    if action == "install":
        install.install(tool)
    elif action == "remove":
        install.remove(tool)
        tool.remove_extras()
    state = install.state(tool)
    awaits_trust = state != "not installed" and tool.awaits_trust()
    return {"tool": tool.name, "state": state, "path": str(tool.settings_path()), "awaits_trust": awaits_trust}
