"""The `hcom-server` command."""

import os
import sys

from hcom_cli.shared import __version__

_HELP = """\
usage: hcom-server COMMAND ...

commands:
  serve            migrate the store and serve it
  stop             end the server that uses this state folder
  demo             put a made-up story in an empty store
  invite           print a one-time code that enrols a machine
  backup, restore  copy the store to and from one file
  prune            delete old history
  changepassword   set a person's password, such as the owner's
  help             list Django's commands too

`hcom-server COMMAND --help` says more."""


def _only_asks_for_help(arguments: list[str]) -> bool:
    return arguments[0] in ("help", "version") or not {"-h", "--help", "--version"}.isdisjoint(arguments)


def main() -> int:
    # The database, its side files and backups hold private text, whatever the shell's umask is.
    os.umask(0o077)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hcomsite.settings")
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["--version"]):
        print(f"hcom-server {__version__}" if "--version" in sys.argv else _HELP)
        return 0

    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from hcomsite.environment import prepare_state_dir
    from messaging.lib.errors import Refused

    try:
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        if not _only_asks_for_help(sys.argv[1:]):
            prepare_state_dir()
        execute_from_command_line(["hcom-server", *sys.argv[1:]])
    except Refused as refusal:
        sys.exit(f"Error: {refusal.detail} {refusal.hint}".rstrip())
    except OperationalError as error:
        sys.exit(f"Error: The database cannot be used: {error}")
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Error: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
