from typing import TypedDict

MOST_COMMITS = 1000
MOST_BASE_VERSIONS = 1000


class TreeChangeJSON(TypedDict):
    """What a path became. With no mode it was deleted; with `omitted` it is named and not carried."""

    path: str
    mode: str
    # Git's id for it, if every clone with the base has that: a moved file's, or a submodule's commit.
    blob: str
    size: int
    # Of the original, before masking.
    sha256: str
    untracked: bool
    omitted: str
    masked: int
    content: str | None
    note: str


class CommitJSON(TypedDict):
    commit_id: str
    parents: list[str]
    subject: str
    masked: int
    # Git's own text of the commit, with its authors and message.
    content: str | None
    # Against the first parent.
    changes: list[TreeChangeJSON]


class TreeJSON(TypedDict):
    bundle_id: str
    # The author's HEAD; empty before a repository's first commit.
    head: str
    # Parents first.
    commits: list[CommitJSON]
    uncommitted: list[TreeChangeJSON]
    # Untracked files that were left out, beyond those that `uncommitted` names.
    unlisted: int
