"""The shapes in an export. All that is read later without a check is checked here."""

from datetime import datetime
from functools import cache
from typing import Any

from rest_framework import serializers

from bundles import limits
from bundles.api.bodies import (
    ChangeFacts,
    CheckoutBody,
    CommitFacts,
    Count,
    FileFacts,
    GitId,
    Hash,
    Items,
    RefsBody,
    Time,
    TreeFacts,
)
from bundles.models import Omission
from bundles.portable.archive import damaged
from messaging.lib.api.errors import handle_exception
from messaging.lib.api.fields import Body, ListOf, Text
from messaging.models import ActorKind, EventType, Status

_LARGEST_COLUMN = 2**31 - 1
_DEEPEST_EVENT_DATA = 8
_EVENT_TEXTS = (
    "text",
    "detail",
    "context",
    "status",
    "action",
    "reason",
    "title",
    "from",
    "thread",
    "intent",
    "bundle_id",
)


class TimeText(Text):
    def run_validation(self, data: Any = serializers.empty) -> str:
        try:
            when = datetime.fromisoformat(super().run_validation(data))
        except ValueError:
            when = datetime.min
        if not (when.tzinfo and 1 < when.year < 9999):
            raise serializers.ValidationError("It is not an ISO 8601 time with a zone.")
        return str(data)


class IndexShape(Body):
    format = Text()
    version = Count()
    bundles = ListOf(child=Hash(), allow_empty=False)


class _FileShape(FileFacts):
    content = Hash(allow_null=True)
    diff = Hash(allow_null=True)
    omitted = serializers.ChoiceField(Omission.values, allow_blank=True)
    masked = Count(limits.FILE_BYTES)


class _ChangeShape(ChangeFacts):
    content = Hash(allow_null=True)
    masked = Count(limits.FILE_BYTES)


class _BaseShape(_ChangeShape):
    commit_id = GitId()


class _CommitShape(CommitFacts):
    content = Hash(allow_null=True)
    masked = Count(limits.FILE_BYTES)
    changes = Items(child=_ChangeShape(), limit=limits.TREE_CHANGES, things="changes")


class _TreeShape(TreeFacts):
    commits = Items(child=_CommitShape(), limit=limits.TREE_COMMITS, things="commits")
    uncommitted = Items(child=_ChangeShape(), limit=limits.TREE_CHANGES, things="changes")
    bases = Items(child=_BaseShape(), limit=limits.BASE_VERSIONS, things="base versions", default=list)


class _ExchangeRowShape(Body):
    position = Count(_LARGEST_COLUMN)
    content = Hash(allow_null=True)


class _EventShape(Body):
    id = Count()
    timestamp = TimeText()
    type = serializers.ChoiceField(EventType.values)
    instance = Text(max_length=200)
    data = serializers.DictField()  # type: ignore[assignment]

    def validate_data(self, data: dict[str, Any]) -> dict[str, Any]:
        if not _is_shallow(data, _DEEPEST_EVENT_DATA):
            raise serializers.ValidationError("It is nested too deeply.")
        if wrong := [key for key in _EVENT_TEXTS if not isinstance(data.get(key, ""), str)]:
            raise serializers.ValidationError(f"Its {wrong[0]} is not a string.")
        ListOf(child=Text()).run_validation(data.get("delivered_to", []))
        return data


def _is_shallow(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    return levels > 0 and all(
        _is_shallow(item, levels - 1) for item in (value.values() if isinstance(value, dict) else value)
    )


class _OpeningShape(Body):
    handoff = serializers.BooleanField()
    status = serializers.ChoiceField(Status.values, allow_blank=True)
    owed = ListOf(child=Count(), max_length=limits.EVENTS)
    awaited = ListOf(child=Count(), max_length=limits.EVENTS)


class RecordShape(Body):
    bundle_id = serializers.RegexField(r"^bundle:[a-f][0-9a-f]{7}\Z")
    extends = Text(allow_null=True)
    title = Text()
    description = Text()
    created_by = Text(max_length=200)
    author_kind = serializers.ChoiceField(ActorKind.values)
    created_at = Time()
    transcript_of = Text(max_length=200)
    redacted = serializers.BooleanField()
    refs = RefsBody()
    checkout = CheckoutBody()
    files = Items(child=_FileShape(), limit=limits.FILES, things="files")
    exchanges = Items(child=_ExchangeRowShape(), limit=limits.EXCHANGES, things="exchanges")
    events = Items(child=_EventShape(), limit=limits.EVENTS, things="events")
    tree = _TreeShape(allow_null=True, default=None)
    opening = _OpeningShape(allow_null=True, default=None)


@cache
def _parser(shape: type[Body]) -> Body:
    return shape()


def parse(shape: type[Body], value: Any, name: str) -> dict[str, Any]:
    try:
        return dict(_parser(shape).run_validation(value))
    except serializers.ValidationError as error:
        raise damaged(f"in {name}, {handle_exception(error, None).data['detail']}") from None
