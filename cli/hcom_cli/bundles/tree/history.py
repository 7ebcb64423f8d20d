"""Which commits a handoff carries."""

import re
from datetime import datetime

from hcom_cli.bundles.tree.plumbing import Git
from hcom_cli.errors import CliError
from hcom_cli.shared.wire.trees import MOST_COMMITS

_TICK_SECONDS = 0.01
_ENCODING = re.compile(rb"(?m)^encoding (.*)\n")


def choose_commits(git: Git, head: str, started_at: datetime, since: str | None) -> dict[str, list[str]]:
    """Each with its parents, and after them: those since `since`, else those that no remote has, else the agent's."""
    start, by_time = started_at.timestamp(), False
    if since is not None:
        if not (base := git.commit_named(since)):
            raise CliError(f"--since needs a commit, and this repository has none named {since!r}.")
        limit = [f"^{base}"]
    elif git.text("remote"):
        limit = ["--not", "--remotes"]
    else:
        limit, by_time = [f"--max-age={int(start)}"], True
    if not head:
        return {}
    # One too many is enough for the server to refuse.
    options = ("--topo-order", "--reverse", "--parents", "--timestamp", f"--max-count={MOST_COMMITS + 1}")
    commits: dict[str, list[str]] = {}
    for second, commit, *parents in map(str.split, git.text("rev-list", *options, head, *limit, "--").splitlines()):
        if commits or not (by_time and int(second) == int(start) and _was_written_before(git, commit, start)):
            commits[commit] = parents
    return commits


def _was_written_before(git: Git, commit: str, moment: float) -> bool:
    """A commit's own time is in whole seconds. That of its file is finer, until git packs it."""
    file = git.common_folder / "objects" / commit[:2] / commit[2:]
    return file.exists() and not is_since(file.stat().st_mtime, moment)


def is_since(file_time: float, moment: float) -> bool:
    """A file's time lags by up to a tick of the kernel's clock, or on some file systems by up to a second."""
    return file_time + (1 if file_time.is_integer() else _TICK_SECONDS) >= moment


def commit_text(data: bytes) -> str:
    """Git's own text of a commit, recoded if it names another encoding than UTF-8."""
    headers, gap, message = data.partition(b"\n\n")
    named = _ENCODING.search(headers + b"\n")
    data = _ENCODING.sub(b"", headers + b"\n").removesuffix(b"\n") + gap + message
    try:
        text = data.decode(named[1].decode() if named else "utf-8", errors="replace")
    except (LookupError, ValueError):
        text = data.decode(errors="replace")
    return text.replace("\0", "\ufffd")
