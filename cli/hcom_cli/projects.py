"""What tells the server which project a folder is in. No address leaves the machine: one may hold a password."""

import hashlib
import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from hcom_cli.bundles.git import find_root, run_git
from hcom_cli.errors import CliError

PROJECT_VARIABLE = "HCOM_PROJECT"
# Only the walk to the first commit of a huge history takes this long, and the address is enough without it.
_WALK_SECONDS = 0.5
# What stands before the path, in a URL and in user@host:path.
_HOST = re.compile(r"\w[\w+.-]*://(?:[^?#]*@|.*:[^/]*@)?[^/]*|[^/]*:")


def project_fields(folder: str | Path, named: str | None = None) -> dict[str, Any]:
    """For the start of an agent. `named` is the value of --project."""
    if named := named or os.environ.get(PROJECT_VARIABLE):
        return {"project": named}
    repository = repository_at(Path(folder))
    return {"repository": repository} if repository else {"project": ""}


def repository_at(folder: Path) -> dict[str, str] | None:
    """None outside git, and where git is missing or refuses the folder."""
    if not (checkout := find_root(folder)):
        return None
    try:
        facts = _git(checkout, "rev-parse", "--is-shallow-repository", "--git-common-dir")
        is_shallow, _, git_folder = facts.partition("\n")
        shared = (checkout / git_folder).resolve()
        path, origin = _locate(_address(checkout) or str(shared), checkout)
        root = "" if is_shallow == "true" else _first_commit(shared)
    except (CliError, OSError):
        return None
    name = os.fsencode(path.rpartition("/")[2].strip() or checkout.name or "project").decode(errors="replace")
    found = {"name": name[:255], "origin": path and hashlib.sha256(os.fsencode(origin)).hexdigest(), "root": root}
    return {key: value for key, value in found.items() if value}


def _git(folder: Path, *arguments: str, seconds: float | None = None) -> str:
    return os.fsdecode(run_git(folder, *arguments, seconds=seconds)).removesuffix("\n")


def _address(checkout: Path) -> str:
    """A fork's is that of the repository that it was forked from, if it knows that."""
    lines = _git(checkout, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    remotes = {key: address for key, _, address in (line.partition(" ") for line in lines)}
    return remotes.get("remote.upstream.url") or remotes.get("remote.origin.url") or next(iter(remotes.values()), "")


def _locate(address: str, checkout: Path) -> tuple[str, str]:
    """The repository's path, and what stands for it whichever way it is reached."""
    address = address.removeprefix("file://")
    if host := _HOST.match(address):
        # The host is left out, because people reach one under several names.
        path = _bare(re.split("[?#]", address[host.end() :])[0]).lstrip("/")
        return path, path.lower()
    path = _bare(str((checkout / address).resolve()))
    return path, f"{os.uname().nodename}:{path}"


def _bare(path: str) -> str:
    return re.sub(r"(/\.bare|/?\.git)?/*$", "", path)


def _first_commit(git_folder: Path) -> str:
    """Asked of the main worktree, since another may be on a branch with a history of its own."""
    walk = ("rev-list", "--ignore-missing", "--first-parent", "--max-parents=0", "HEAD", "--")
    with suppress(subprocess.TimeoutExpired):
        return _git(git_folder, "--git-dir=.", *walk, seconds=_WALK_SECONDS)
    return ""
