"""--here and --project, and `@here` from a sender who is no agent."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli.arguments import Parser
from hcom_cli.client import Client
from hcom_cli.errors import CliError

if TYPE_CHECKING:
    from hcom_cli.shared.wire.projects import ProjectJSON


def add_project_flags(parser: Parser) -> None:
    parser.flag("--here", help="only your project's: your agent's, or else this folder's")
    parser.add_argument("--project", metavar="NAME", help="only this project's")


def chosen_project(client: Client, args: Namespace) -> str | None:
    if args.here and args.project is not None:
        raise CliError("--here and --project exclude each other.")
    if args.project is not None and not args.project.strip():
        raise CliError("--project needs a project's name.", "`hcom list` shows them.")
    if not args.here:
        return str(args.project) if args.project else None
    if project := (client.agent and client.find_agent(client.agent)["project"]) or _project_of_folder(client):
        return project
    raise CliError("--here needs a project, and this folder is in no git repository.", "Use --project NAME.")


def with_here_named(client: Client, targets: list[str]) -> list[str]:
    """The server knows an agent's project, but not which folder a person is in."""
    if client.agent or "@here" not in map(str.lower, targets) or not (project := _project_of_folder(client)):
        return targets
    return [f"@here={project}" if target.lower() == "@here" else target for target in targets]


def _project_of_folder(client: Client) -> str:
    from hcom_cli.projects import project_fields

    fields = project_fields(Path.cwd())
    if "repository" not in fields:
        return str(fields["project"])
    project: ProjectJSON = client.get("project/", **fields["repository"])
    return project["name"]
