"""What git knows about a checkout. Nothing here changes it."""

import codecs
import hashlib
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from hcom_cli.errors import CliError

# A user's own git settings must not change what we parse, nor run their diff tools.
PLAIN_DIFF = (
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "-U3",
)
HISTORY_LENGTH = 200
PATHS_PER_COMMAND = 200


def find_root(folder: Path) -> Path | None:
    return next(filter(_is_root, (folder, *folder.parents)), None)


def by_repository(locations: Iterable[Path]) -> dict[Path, list[str]]:
    """The root of each file's own repository, with the paths from there. Files that are in none are left out."""
    root_of, paths = cache(find_root), defaultdict(list)
    for location in locations:
        if root := root_of(location.parent):
            paths[root].append(location.relative_to(root).as_posix())
    return paths


def _is_root(folder: Path) -> bool:
    """Like git, this passes over a stray .git folder with no HEAD. In a worktree or a submodule, .git is a file."""
    # Path's own tests raise on a name that is too long or a folder that is closed to us.
    return os.path.isfile(folder / ".git") or os.path.lexists(folder / ".git" / "HEAD")  # noqa: PTH113


def run_git(folder: Path, *arguments: str, feed: bytes = b"") -> bytes:
    """Git's output. Its exit code 1 means "none" or "different" for every command that we use."""
    # Inside a git hook these name the hook's repository, whatever folder we ask about.
    inherited = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"}
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    command = ["git", "--no-optional-locks", "-c", "core.bigFileThreshold=8m", "-c", "core.quotePath=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=feed, capture_output=True, check=False)
    except FileNotFoundError:
        raise CliError("This needs git, which is not installed.") from None
    if done.returncode not in (0, 1):
        raise CliError(f"git failed in {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def split_patch(patch: bytes) -> dict[str, bytes]:
    """The part of a PLAIN_DIFF for each file, by its path on the new side."""
    parts: dict[str, bytes] = {}
    for part in re.split(rb"(?m)^(?=diff --git )", patch)[1:]:
        names = part.partition(b"\n")[0].removeprefix(b"diff --git ")
        name = names[len(names) // 2 + 1 :]
        path = os.fsdecode(codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name)[2:]
        parts[path] = parts.get(path, b"") + part
    return parts


class Repository:
    """Paths are relative to the root, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def head(self) -> str:
        """The current commit; empty before the first one."""
        return self._text("rev-parse", "--quiet", "--verify", "HEAD")

    def branch(self) -> str:
        return self._text("symbolic-ref", "--quiet", "--short", "HEAD")

    def history(self) -> list[str]:
        return self._text("rev-list", "--ignore-missing", "--first-parent", f"-{HISTORY_LENGTH}", "HEAD", "--").split()

    def remotes(self) -> list[str]:
        """A hash for each remote, the same over SSH and HTTPS. The address itself may hold a password."""
        addresses = self._text("config", "--get-regexp", r"^remote\..*\.url$").splitlines()
        bare = (re.sub(r"^\S+ (\w+://)?([^/]*@)?|(\.git)?/*$", "", line).replace(":", "/") for line in addresses)
        return sorted({hashlib.sha256(address.lower().encode()).hexdigest() for address in bare})

    def statuses(self) -> dict[str, str]:
        """A changed submodule stands for the files that have changed inside it."""
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
        statuses: dict[str, str] = {}
        for entry in self._names("status", *options):
            code, path, location = entry[:2], entry[3:], self.root / entry[3:]
            if code != "??" and _is_root(location) and not location.is_symlink():
                statuses |= {f"{path}/{inner}": status for inner, status in Repository(location).statuses().items()}
            else:
                statuses[path] = _status_name(code)
        return statuses

    def files_under(self, folder: str) -> list[str]:
        """Tracked and untracked files, without those that git ignores."""
        return self._names("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", f":(literal){folder}")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        feed = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        return {name[2:] for name in self._names("check-ignore", "-z", "--stdin", feed=feed)}

    def uncommitted_diffs(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Each against the HEAD of its own repository, which may be a submodule."""
        diffs: dict[str, bytes] = {}
        for root, inner in by_repository(self.root / path for path in paths).items():
            prefix = "".join(f"{part}/" for part in root.relative_to(self.root).parts)
            options = (*PLAIN_DIFF, f"--src-prefix=a/{prefix}", f"--dst-prefix=b/{prefix}", "HEAD", "--")
            for start in range(0, len(inner) if Repository(root).head() else 0, PATHS_PER_COMMAND):
                some = inner[start : start + PATHS_PER_COMMAND]
                diffs |= split_patch(run_git(root, "--literal-pathspecs", "diff", *options, *some))
        return diffs

    def first_known(self, commits: Sequence[str]) -> int | None:
        """The index of the first of these commits that this clone has."""
        answers = self._text("cat-file", "--batch-check=%(objecttype)", feed="\n".join(commits).encode()).splitlines()
        return answers.index("commit") if "commit" in answers else None

    def distance_from(self, commit: str) -> tuple[int, int]:
        """How many commits HEAD is ahead of this one, and how many behind."""
        counts = self._text("rev-list", "--left-right", "--count", "--end-of-options", f"HEAD...{commit}", "--")
        ahead, behind = map(int, counts.split())
        return ahead, behind

    def commits_since(self, commit: str, limit: int) -> list[str]:
        options = ("--no-show-signature", "--format=%h %s", f"-{limit}", "--end-of-options")
        return self._text("log", *options, f"{commit}..HEAD", "--").split("\n")

    def _text(self, *arguments: str, feed: bytes = b"") -> str:
        return run_git(self.root, *arguments, feed=feed).decode(errors="replace").strip()

    def _names(self, *arguments: str, feed: bytes = b"") -> list[str]:
        return [os.fsdecode(name) for name in run_git(self.root, *arguments, feed=feed).split(b"\0") if name]


def _status_name(code: str) -> str:
    if code == "??":
        return "untracked"
    return "deleted" if "D" in code else "added" if "A" in code else "modified"
