"""What git knows about a checkout. Nothing here changes it."""

import codecs
import hashlib
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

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
# A file monitor can be a script in the checkout, which a bundle may just have written.
_SETTINGS = (
    "core.fsmonitor=false",
    f"diff.orderFile={os.devnull}",
    "core.bigFileThreshold=8m",
    "core.quotePath=false",
    "i18n.logOutputEncoding=UTF-8",
)
# The filters of git-crypt, transcrypt, git-agecrypt, sops, strongbox and the like.
_ENCRYPTING_FILTER = re.compile(
    r"crypt|cipher|secret|sops|strongbox|vault|gpg|pgp|openssl|\b(?:age|enc)\b", re.IGNORECASE
)
_NO_ENTRY = ("0", "")


class Status(NamedTuple):
    """A line of `git status`: its two letters, and the path's mode and id in HEAD and in the index."""

    code: str
    path: str
    head: tuple[str, str] = _NO_ENTRY
    staged: tuple[str, str] = _NO_ENTRY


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


def run_git(
    folder: Path,
    *arguments: str,
    feed: bytes = b"",
    success: Collection[int] = (0, 1),
    variables: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> bytes:
    """Git's output. Its exit code 1 means "none" or "different" for every command that only looks."""
    # Inside a git hook these name the hook's repository, whatever folder we ask about.
    inherited = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"}
    environment = {name: value for name, value in os.environ.items() if name not in inherited} | dict(variables or {})
    command = ["git", "--no-optional-locks", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=feed, capture_output=True, check=False, timeout=seconds
        )
    except FileNotFoundError:
        raise CliError("This needs git, which is not installed.") from None
    if done.returncode not in success:
        raise CliError(f"git failed in {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def nul_separated(lines: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(line) + b"\0" for line in lines)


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

    def status(self) -> list[Status]:
        """A path that is deleted in the index and there in the folder has two lines."""
        options = ("--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
        found = []
        for line in self._names("status", *options):
            if line.startswith("?"):
                found.append(Status("??", line[2:]))
            elif line.startswith("1"):
                _, code, _, head_mode, index_mode, _, head_id, index_id, path = line.split(" ", 8)
                found.append(Status(code, path, (head_mode, head_id), (index_mode, index_id)))
            elif line.startswith("u"):
                # Of a conflict's three versions, the second is HEAD's.
                words = line.split(" ", 10)
                found.append(Status("UU", words[10], (words[4], words[8]), (words[4], words[8])))
        return found

    def statuses(self, status: Iterable[Status]) -> dict[str, str]:
        """In a bundle's words. A changed submodule stands for the files that have changed inside it."""
        statuses: dict[str, str] = {}
        for code, path, *_ in status:
            if code != "??" and _is_root(location := self.root / path) and not location.is_symlink():
                inner = Repository(location)
                statuses |= {f"{path}/{name}": word for name, word in inner.statuses(inner.status()).items()}
            else:
                statuses[path] = _status_name(code)
        return statuses

    def files_under(self, folder: str) -> list[str]:
        """Tracked and untracked files, without those that git ignores."""
        return self._names("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", f":(literal){folder}")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """A tracked file is not ignored. Left to tell that itself, git would read the whole index for each path."""
        # Git refuses to judge a path beyond a link, which only a file that is gone can have.
        folders = cache(lambda folder: os.path.realpath(self.root / folder) == str(self.root / folder))
        feed = nul_separated(f"./{path}" for path in paths if folders(path.rpartition("/")[0]))
        matching = {name[2:] for name in self._names("check-ignore", "--no-index", "-z", "--stdin", feed=feed)}
        return matching - set(self._names("ls-files", "-z")) if matching else matching

    def filters(self, paths: Iterable[str]) -> dict[str, str]:
        """The name of the filter that .gitattributes gives to each path that has one."""
        fields = run_git(self.root, "check-attr", "-z", "--stdin", "filter", feed=nul_separated(paths)).split(b"\0")
        named = zip(map(os.fsdecode, fields[0:-1:3]), map(os.fsdecode, fields[2::3]), strict=True)
        return {path: name for path, name in named if name not in ("unspecified", "unset", "set", "")}

    def stored_elsewhere(self, paths: Iterable[str]) -> dict[str, str]:
        """The paths whose text git does not hold in clear, each as "encrypted" or "lfs"."""
        filters = self.filters(paths)
        encrypted = {path: "encrypted" for path, name in filters.items() if _ENCRYPTING_FILTER.search(name)}
        return encrypted | {path: "lfs" for path, name in filters.items() if name == "lfs"}

    def outside_sparse_checkout(self, missing: set[str]) -> set[str]:
        """Those of these missing files that git tracks, and leaves out of this folder on purpose."""
        listed = self._names("ls-files", "-z", "-t") if missing else []
        return missing.intersection(line[2:] for line in listed if line.startswith("S"))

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

    def known_commits(self, commits: Sequence[str]) -> set[str]:
        """Those that this clone has. Asked in any other way, a partial clone would try to fetch each of the rest."""
        options = ("--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin")
        return set(self._text("rev-list", *options, feed="".join(f"{one}\n" for one in commits).encode()).split()) & {
            *commits
        }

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
    if code in ("??", "UU"):
        return "untracked" if code == "??" else "conflicted"
    return "deleted" if "D" in code else "added" if "A" in code else "modified"
