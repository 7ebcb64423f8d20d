from hcom_cli.shared import limits as shared
from hcom_cli.shared.wire.files import PATH_LENGTH as PATH_LENGTH
from hcom_cli.shared.wire.trees import MOST_BASE_VERSIONS, MOST_COMMITS
from messaging.lib.errors import Refused
from messaging.limits import MIB as MIB

TITLE_LENGTH = 200
DESCRIPTION_BYTES = MIB
FILE_BYTES = 2 * MIB
FILES = shared.BUNDLE_FILES
EVENTS = 10_000
EXCHANGES = 2_000
BUNDLE_BYTES = 64 * MIB
TREE_COMMITS = MOST_COMMITS
TREE_CHANGES = 10_000
BASE_VERSIONS = MOST_BASE_VERSIONS
# Base versions only serve diffs. They stop at this size of the whole tree, so that none makes a handoff too large.
TREE_BYTES_WITH_BASES = 16 * MIB
CHAIN_DEPTH = 1_000
REQUEST_BYTES = shared.BUNDLE_REQUEST_BYTES
CHAIN_BYTES = shared.CHAIN_BYTES
CHAIN_ITEMS = 100_000


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Refused(
            "bundle_too_large",
            f"A bundle holds at most {limit:,} {things}.",
            hint="Name fewer, or spread them over a chain of bundles with --extends.",
        )


def check_bytes(size: int) -> None:
    if size > BUNDLE_BYTES:
        check_count(size, BUNDLE_BYTES // MIB, "MiB")


def check_tree(*, commits: int = 0, changes: int = 0, size: int = 0) -> None:
    if commits > TREE_COMMITS or changes > TREE_CHANGES or size > BUNDLE_BYTES:
        raise Refused(
            "tree_too_large",
            f"A handoff carries at most {TREE_COMMITS:,} commits, {TREE_CHANGES:,} changes to files "
            f"and {BUNDLE_BYTES // MIB} MiB of them.",
            hint="Push some commits, choose a later start with --since REF, or pass --no-tree.",
        )


def check_depth(depth: int) -> None:
    if depth > CHAIN_DEPTH:
        raise Refused("chain_too_deep", f"A chain is at most {CHAIN_DEPTH:,} bundles deep.", hint="Start a new one.")


def check_chain(*, size: int, items: int) -> None:
    if size > CHAIN_BYTES or items > CHAIN_ITEMS:
        raise Refused(
            "chain_too_large",
            f"A chain is read, exported or imported whole up to {CHAIN_BYTES // MIB} MiB "
            f"and {CHAIN_ITEMS:,} files, events and exchanges.",
            hint="Read its bundles one at a time.",
        )
