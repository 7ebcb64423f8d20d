"""This server runs outside the coding tool's sandbox and with no dialog, so it must be no way around either."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from hcom_cli.bundles.checkout import Checkout, real_path
from hcom_cli.errors import CliError
from hcom_cli.shared import state

_HINT = "Leave it out, or use the `hcom` command, if your user allows it."


class ConfinedCheckout(Checkout):
    """Secret files need no rule here: the server lets the text of none into a bundle, and links are followed first."""

    # Guesses at a secret file could be tested against its hash.
    hashes_unsaved_text = False

    def check_refs(self, refs: Iterable[str]) -> None:
        """Before any folder is listed, since even a refusal must not tell what is out there."""
        for ref in (item.strip() for value in refs for item in (value, *value.split(","))):
            fixed_part = re.split(r"[^/]*[*?[]|:[0-9-]+$", ref)[0]
            if not all(self.locate(path).is_relative_to(self.root) for path in (ref, fixed_part)):
                raise CliError(f"{ref} is outside the checkout.", _HINT)

    def check_readable(self, locations: Iterable[Path]) -> None:
        own_state = real_path(Path(state.state_dir()))
        for location in locations:
            real = real_path(location)
            if not real.is_relative_to(self.root):
                raise CliError("One of the files is outside the checkout.", _HINT)
            if real.is_relative_to(own_state):
                raise CliError(f"{self.name_of(location)} is in hcom's state folder, with its token.", _HINT)
            if os.path.isfile(real) and real.stat().st_nlink > 1:  # noqa: PTH113 (Path's raises on a long name)
                raise CliError(f"{self.name_of(location)} is a hard link, so it may be a file from elsewhere.", _HINT)


def turn_off_git_monitors() -> None:
    """Git runs the program that a repository names as its core.fsmonitor, and a sandboxed agent can make one."""
    number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    os.environ[f"GIT_CONFIG_KEY_{number}"] = "core.fsmonitor"
    os.environ[f"GIT_CONFIG_VALUE_{number}"] = "false"
    os.environ["GIT_CONFIG_COUNT"] = str(number + 1)
