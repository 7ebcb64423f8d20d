"""The checkout that a bundle was made in, as a source of the values that were masked."""

import hashlib
import os
import platform
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from hcom_cli.bundles.checkout import confined, real_path
from hcom_cli.bundles.tree.plumbing import Git
from hcom_cli.errors import CliError
from hcom_cli.shared.limits import MIB

_LARGEST_READ = 8 * MIB


class AuthorsCheckout:
    """Gives only bytes that match a hash of the bundle's, so a bundle that names any other folder learns nothing."""

    def __init__(self, described: Mapping[str, Any]) -> None:
        folder = described.get("folder", "")
        # Path's own test raises on a folder that is closed to us.
        is_here = described.get("host") == platform.node() and os.path.isdir(folder)  # noqa: PTH112
        self.root = real_path(Path(folder)) if is_here else None

    def file(self, commit: str, path: str, sha256: str) -> bytes | None:
        """As that commit has it, or as it is now."""
        versions = [self._object("blob", f"{commit or 'HEAD'}:{path}")]
        with suppress(OSError):
            location = confined(self.root, path) if self.root else None
            if location and location.is_file() and location.stat().st_size <= _LARGEST_READ:
                versions += [data := location.read_bytes(), data.replace(b"\r\n", b"\n")]
        return next((data for data in versions if hashlib.sha256(data).hexdigest() == sha256), None)

    def commit(self, id: str) -> bytes:
        """Empty if it cannot be had."""
        return self._object("commit", id)

    def _object(self, kind: str, name: str) -> bytes:
        with suppress(CliError, OSError):
            if self.root:
                # With no protocol allowed, a partial clone cannot go and fetch what it lacks.
                return Git(self.root, variables={"GIT_ALLOW_PROTOCOL": ""}).run("cat-file", kind, name)
        return b""
