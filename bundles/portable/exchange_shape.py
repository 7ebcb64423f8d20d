"""A frozen exchange, as an export must hold it."""

from rest_framework import serializers

from bundles.api.bodies import Count
from bundles.portable.shapes import TimeText
from messaging.api.transcripts import EditBody
from messaging.lib.api.fields import Body, ListOf, Text
from messaging.models.transcripts import StepStatus
from messaging.selectors.transcripts import DETAIL_LEVELS


class _ToolShape(Body):
    name = Text()
    is_error = serializers.BooleanField()
    file = Text(required=False)
    command = Text(required=False)
    input = Text(required=False)
    output = Text(required=False)
    exit_code = serializers.IntegerField(required=False, min_value=-(2**63), max_value=2**63 - 1)


class _ErrorShape(Body):
    tool = Text()
    content = Text()


class _WordsShape(Body):
    text = Text()
    about = Text(required=False)


class _PlanShape(Body):
    text = Text()
    status = serializers.ChoiceField(StepStatus.values, allow_blank=True)


class _TodoShape(Body):
    text = Text()
    status = Text()


class _TaskShape(_TodoShape):
    id = Text()


class _RunShape(Body):
    command = Text()
    is_error = serializers.BooleanField()
    exit_code = serializers.IntegerField(allow_null=True, min_value=-(2**63), max_value=2**63 - 1)
    output = Text()


class ExchangeShape(Body):
    position = Count()
    timestamp = TimeText()
    detail = serializers.ChoiceField(DETAIL_LEVELS)
    user = Text()
    action = Text()
    answer = Text(required=False)
    files = ListOf(child=Text())
    tools = ListOf(child=_ToolShape())
    edits = ListOf(child=EditBody(), required=False)
    errors = ListOf(child=_ErrorShape(), required=False)  # type: ignore[assignment]
    injected = ListOf(child=Text(), required=False)
    order = ListOf(child=Text(), required=False)
    redacted = serializers.BooleanField()
    mail = Text(required=False)
    notice = Text(required=False)
    undone = serializers.BooleanField(required=False)
    words = ListOf(child=_WordsShape(), required=False)
    unread = ListOf(child=Text(), required=False)
    plans = ListOf(child=_PlanShape(), required=False)
    todos = ListOf(child=_TodoShape(), required=False)
    tasks = ListOf(child=_TaskShape(), required=False)
    summary = Text(required=False)
    questions = ListOf(child=Text(), required=False)
    ended = Text(required=False)
    runs = ListOf(child=_RunShape(), required=False)
