"""The shapes of request bodies. The rules are in the services."""

import base64
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from bundles import limits
from bundles.models import BundleCommit, GitStatus, Omission
from bundles.services.snapshots import Snapshot
from bundles.services.trees import Change, Tree
from bundles.text.drift import STATES
from messaging.api.messages import MessageBody
from messaging.lib.api.fields import Body, DictOf, ListOf, Text
from messaging.limits import LARGEST_ID

# `bundle prepare --json` has these beside the bundle itself, and a draft may keep them.
_PREPARED_KEYS = ("transcript", "events", "files", "template_command", "note")
_MOST_CONTENTS = 2 * limits.FILES + limits.TREE_COMMITS + limits.TREE_CHANGES


class Hash(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[0-9a-f]{64}\Z", **options)


class GitId(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[0-9a-f]{40}(?:[0-9a-f]{24})?\Z", **options)


class Path(Text):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.PATH_LENGTH, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if data == "":
            self.fail("blank")
        return super().run_validation(data)


class Count(serializers.IntegerField):
    def __init__(self, largest: int = LARGEST_ID, **options: Any) -> None:
        super().__init__(min_value=0, max_value=largest, **options)


class Time(serializers.DateTimeField):
    def to_internal_value(self, value: datetime | str) -> datetime:
        when = super().to_internal_value(value)
        if not 1 < when.year < 9999:
            raise serializers.ValidationError(f"The year {when.year} is out of range.")
        return when


class Items(ListOf):
    """A list that a bundle's limit applies to, refused before its items are looked at."""

    def __init__(self, *, limit: int, things: str, **options: Any) -> None:
        super().__init__(**options)
        self.limit, self.things = limit, things

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, list):
            limits.check_count(len(data), self.limit, self.things)
        return super().to_internal_value(data)


@extend_schema_field({"type": "string", "format": "byte"})
class _Base64(serializers.Field[bytes, str, str, Any]):
    def to_internal_value(self, data: Any) -> bytes:
        try:
            return base64.b64decode(data, validate=True)
        except (TypeError, ValueError):
            raise serializers.ValidationError("It is not base64.") from None


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "integer"}]})
class _TextOrNumber(Text):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(str(data) if type(data) is int else data)


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "object", "required": ["range", "detail"]}]})
class _TranscriptRef(_TextOrNumber):
    def to_internal_value(self, data: Any) -> str:
        is_object = isinstance(data, dict) and data.keys() == {"range", "detail"}
        return super().to_internal_value(f"{data['range']}:{data['detail']}" if is_object else data)


class RefsBody(Body):
    events = Items(child=_TextOrNumber(), limit=limits.EVENTS, things="events", required=False)
    files = Items(child=Path(), limit=limits.FILES, things="files", required=False)
    transcript = Items(child=_TranscriptRef(), limit=limits.EXCHANGES, things="exchanges", required=False)


class CheckoutBody(Body):
    host = Text(required=False, max_length=255)
    folder = Text(required=False, max_length=4096)
    commit = GitId(required=False, allow_blank=True)
    branch = Text(required=False, max_length=1024)
    ancestors = ListOf(child=GitId(), required=False, max_length=1000, help_text="Newest first.")
    remotes = ListOf(child=Hash(), required=False, max_length=1000)
    builds_on = Text(required=False, max_length=15, help_text="The last ancestor that this checkout made or applied.")


class FileFacts(Body):
    path = Path(help_text="From the root of the checkout.")
    given = Path(required=False, help_text="As its author named it.")
    line_ranges = ListOf(child=ListOf(child=Count(), min_length=2, max_length=2), required=False, max_length=1000)
    size = Count(required=False, allow_null=True, help_text="Null if the file was not found.")
    lines = Count(required=False)
    modified_at = Time(required=False, allow_null=True)
    executable = serializers.BooleanField(required=False)
    git_status = serializers.ChoiceField(GitStatus.values, required=False, allow_blank=True)
    sha256 = Hash(required=False, allow_blank=True, help_text="Names an upload, if the text is not here.")
    lf_sha256 = Hash(required=False, allow_blank=True, help_text="The hash with each CRLF as LF.")


class SnapshotBody(FileFacts):
    ignored = serializers.BooleanField(required=False, help_text="Whether git ignores it.")
    binary = serializers.BooleanField(required=False)
    omitted = serializers.ChoiceField(Omission.values, required=False, allow_blank=True, help_text="Why no text comes.")
    text = Text(required=False)
    base64 = _Base64(required=False, help_text="Its exact bytes, in place of `text`.")
    diff = Text(required=False, help_text="Its uncommitted diff.")
    diff_sha256 = Hash(required=False, help_text="Names an upload, in place of `diff`.")

    def validate(self, attrs: dict[str, Any]) -> Snapshot:
        data, diff = _pop_bytes(attrs), attrs.pop("diff", "").encode()
        return Snapshot(**attrs, data=data, diff=diff)


def _pop_bytes(attrs: dict[str, Any]) -> bytes | None:
    if "text" in attrs and "base64" in attrs:
        raise serializers.ValidationError("Give text or base64, not both.")
    data: bytes | None = attrs.pop("text").encode() if "text" in attrs else attrs.pop("base64", None)
    return data


class ChangeFacts(Body):
    path = Path()
    mode = serializers.ChoiceField(["100644", "100755", "120000", "160000"], allow_blank=True, help_text="Empty: gone.")
    blob = GitId(required=False, allow_blank=True, help_text="Git's id, in place of bytes that the base has.")
    size = Count(required=False)
    sha256 = Hash(required=False, allow_blank=True, help_text="Names an upload, if the bytes are not here.")
    untracked = serializers.BooleanField(required=False)
    omitted = serializers.ChoiceField(Omission.values, required=False, allow_blank=True, help_text="Why it stays out.")


class TreeChangeBody(ChangeFacts):
    binary = serializers.BooleanField(required=False)
    text = Text(required=False)
    base64 = _Base64(required=False, help_text="Its exact bytes. A binary file must come this way.")

    def validate(self, attrs: dict[str, Any]) -> Change:
        data = _pop_bytes(attrs)
        return Change(**attrs, data=data)


class BaseVersionBody(TreeChangeBody):
    commit_id = GitId(help_text="A commit that the work starts from, and that `commits` lacks.")


class CommitFacts(Body):
    commit_id = GitId()
    parents = ListOf(child=GitId(), max_length=100)


class CommitBody(CommitFacts):
    text = Text(max_length=limits.FILE_BYTES, help_text="As `git cat-file commit` prints it.")
    changes = ListOf(child=TreeChangeBody(), help_text="Against the first parent.")


class TreeFacts(Body):
    head = GitId(allow_blank=True, help_text="Empty before a repository's first commit.")
    unlisted = Count(default=0, help_text="How many more untracked files were left out.")


class TreeBody(TreeFacts):
    commits = ListOf(child=CommitBody(), default=list, help_text="Parents first.")
    uncommitted = ListOf(child=TreeChangeBody(), default=list)
    bases = Items(
        child=BaseVersionBody(),
        limit=limits.BASE_VERSIONS,
        things="base versions",
        default=list,
        help_text="What the changed paths were before, for diffs. With no mode, the path was not there.",
    )

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and isinstance(commits := data.get("commits", []), list):
            lists = [data.get("uncommitted"), *(one.get("changes") for one in commits if isinstance(one, Mapping))]
            limits.check_tree(commits=len(commits), changes=sum(len(one) for one in lists if isinstance(one, list)))
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> Tree:
        tree = Tree(attrs["head"], attrs["unlisted"])
        for commit in attrs["commits"]:
            row = BundleCommit(commit_id=commit["commit_id"], parents=commit["parents"])
            tree.add_commit(row, commit["text"].encode(), commit["changes"])
        tree.changes += attrs["uncommitted"]
        tree.add_bases(attrs["bases"])
        return tree


class BundleBody(Body):
    """A bundle to make."""

    title = Text()
    description = Text()
    refs = RefsBody(required=False)
    extends = _TextOrNumber(required=False, allow_null=True, help_text="The parent's id, prefix or event id.")
    agent = Text(required=False, allow_null=True, help_text="Whose transcript the refs mean, if not the caller's.")
    checkout = CheckoutBody(required=False)
    snapshots = Items(child=SnapshotBody(), limit=limits.FILES, things="files", required=False)
    handoff = serializers.BooleanField(required=False, help_text="Whether it is to say where all the work stands.")
    tree = TreeBody(required=False, help_text="The working tree, for `hcom bundle apply`.")
    keep_secrets = serializers.BooleanField(default=False, help_text="Do not mask the title and description.")

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and isinstance(data.get("refs"), Mapping):
            # Under a name that refs lacks, they are not a draft's leftovers but refs in the wrong place.
            leftovers = [key for key in _PREPARED_KEYS if "template_command" in data or key in (*data["refs"], "note")]
            data = {key: value for key, value in data.items() if key not in leftovers}
        return super().to_internal_value(data)


class _BundleOrId(BundleBody):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        return _TextOrNumber().run_validation(data) if isinstance(data, str | int) else super().run_validation(data)


class HandoffBody(MessageBody):
    """A message, and its bundle."""

    bundle = extend_schema_field(
        {"oneOf": [{"$ref": "#/components/schemas/BundleBody"}, {"type": "string"}, {"type": "integer"}]}
    )(_BundleOrId)(help_text="A new bundle, or the id of one that exists.")


class HashesBody(Body):
    hashes = ListOf(child=Hash(), max_length=_MOST_CONTENTS)


class ContentsBody(Body):
    contents = ListOf(child=_Base64(), max_length=_MOST_CONTENTS)


class PathsBody(Body):
    paths = ListOf(child=Path(), max_length=limits.FILES)


class _FileDriftBody(Body):
    state = serializers.ChoiceField(list(STATES))
    added = Count(required=False)
    removed = Count(required=False)


class _DriftBody(Body):
    comparable = serializers.BooleanField()
    has_commit = serializers.BooleanField(required=False)
    ahead = Count(required=False)
    behind = Count(required=False)
    new_commits = ListOf(child=Text(max_length=200), required=False, max_length=20)
    files = DictOf(child=_FileDriftBody(), required=False)


class ReadingQuery(Body):
    contents = serializers.BooleanField(required=False, help_text="Include the saved copies.")
    chain = serializers.BooleanField(required=False, help_text="The whole lineage, oldest first.")
    part = Text(required=False, max_length=200, help_text="Only this: files, diffs, transcript:3-5, events…")
    budget = Count(required=False, help_text="The most tokens, at four bytes each. At least 300.")


class ReadingBody(ReadingQuery):
    drift = DictOf(child=_DriftBody(), required=False, help_text="The reader's findings, by bundle id.")
