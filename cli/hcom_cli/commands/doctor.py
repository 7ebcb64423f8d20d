from hcom_cli import tools
from hcom_cli.arguments import Parser
from hcom_cli.doctor.programs import check_path, check_tool
from hcom_cli.doctor.server import check_server
from hcom_cli.output import print_json
from hcom_cli.shared.text.terminal import safe_line, safe_text
from hcom_cli.shared.text.wording import count_text


def main(argv: list[str], name: str | None) -> int:
    parser = Parser(
        "doctor",
        "Check the server, the token, the versions, the `hcom` on the PATH, and each coding tool with its hooks.\n"
        "It changes nothing. Each fault comes with the command that mends it, and makes it exit with 1.",
        ["hcom doctor", "hcom doctor --json"],
    )
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    findings = [*check_server(), check_path(), *(one for tool in tools.adapters() for one in check_tool(tool))]
    faults = sum(one.result == "fault" for one in findings)
    if args.json:
        print_json({"ok": not faults, "checks": [one._asdict() for one in findings]})
    else:
        for one in findings:
            print(f"{one.result:<9}{one.check:<14}{safe_line(one.detail)}")
            if one.fix:
                print(f"{'':<9}{'mend with:':<14}{safe_text(one.fix)}")
        print(f"Found {count_text(faults, 'fault')}." if faults else "Found no faults.")
    return int(bool(faults))
