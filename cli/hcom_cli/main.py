"""The `hcom` command. It imports only the module of the command that is run."""

import gc
import os
import sys

from hcom_cli.commands.dispatch import run
from hcom_cli.shared.errors import CliError


def _run_and_report(argv: list[str]) -> int:
    try:
        try:
            return run(argv)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:
        return 0
    except SystemExit as end:
        return int(bool(end.code))
    except KeyboardInterrupt:
        return 1
    except (CliError, OSError) as error:
        from hcom_cli.sessions.sandbox import blame_sandbox

        failure = blame_sandbox(error) or str(error)
    except Exception as error:
        if os.environ.get("HCOM_DEBUG"):
            raise
        failure = f"hcom failed with {error!r}. HCOM_DEBUG=1 shows where."
    from hcom_cli.output import tell

    tell(f"Error: {failure}")
    return 1


def main() -> None:
    # Collecting garbage during the imports, and freeing modules at exit, would each cost more than the command's work.
    gc.set_threshold(100_000)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    status = _run_and_report(sys.argv[1:])
    if sys.stderr:
        sys.stderr.flush()
    os._exit(status)
