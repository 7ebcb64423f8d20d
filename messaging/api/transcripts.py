from datetime import datetime

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.transcripts import ExchangeJSON, StoredJSON, TimelineJSON
from messaging import limits
from messaging.callers import address
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, ListOf, Text
from messaging.lib.api.paging import PageQuery, paginate
from messaging.lib.api.schema import documented
from messaging.models.transcripts import StepKind, StepStatus
from messaging.selectors.agents import find_agent
from messaging.selectors.transcripts import (
    DETAIL_LEVELS,
    parse_positions,
    present_exchanges,
    timeline_of,
    transcript_of,
)
from messaging.services.exchanges import PROMPT, UNDO
from messaging.services.transcripts import store_entries

_ENTRIES_PER_UPLOAD = 2000


class EditBody(Body):
    file = Text()
    diff = Text()


class _LenientTime(serializers.DateTimeField):
    """A record with an odd time takes the upload's; refusing it would hold up the rest of the transcript for ever."""

    def to_internal_value(self, value: datetime | str) -> datetime | None:  # type: ignore[override]
        try:
            when = super().to_internal_value(value)
        except serializers.ValidationError:
            return None
        return when if 1970 <= when.year <= 9000 else None


class EntryBody(Body):
    exchange = serializers.CharField(max_length=128, help_text="The exchange's id in the coding tool.")
    key = serializers.CharField(max_length=128, help_text="The step's id. Entries with one key are merged.")
    kind = serializers.ChoiceField([PROMPT, UNDO, *StepKind.values])
    timestamp = _LenientTime(required=False)
    text = Text(required=False)
    by_user = serializers.BooleanField(required=False, help_text="Of a prompt: false if its user did not type it.")
    undone = serializers.BooleanField(required=False, help_text="Of an undo: false if the exchange stands again.")
    status = serializers.ChoiceField(StepStatus.values, required=False)
    tool = Text(required=False)
    file = Text(required=False)
    command = Text(required=False)
    input = Text(required=False)
    output = Text(required=False)
    is_error = serializers.BooleanField(required=False)
    exit_code = serializers.IntegerField(required=False, min_value=-limits.LARGEST_ID, max_value=limits.LARGEST_ID)
    edits = ListOf(child=EditBody(), required=False)


class TranscriptBody(Body):
    entries = ListOf(child=EntryBody(), max_length=_ENTRIES_PER_UPLOAD)
    share = serializers.CharField(
        required=False,
        max_length=32,
        help_text="From agents/NAME/shares/. Without it, nothing is stored for a stopped agent.",
    )


class _TimelineQuery(PageQuery):
    detail = serializers.ChoiceField(DETAIL_LEVELS, default="normal")


class _TranscriptQuery(_TimelineQuery):
    range = serializers.CharField(required=False, help_text="7, 7-9 or 7-.")


class Transcript(Endpoint):
    body_limit = 64 * limits.MIB

    @documented("upload_transcript", body=TranscriptBody, answer=StoredJSON)
    def post(self, request: Request, name: str) -> Response:
        """Add to an agent's transcript. Safe to repeat. Credentials are masked before they are stored."""
        agent = find_agent(self.caller, name)
        return Response(store_entries(self.caller, agent, **self.body(TranscriptBody)))

    @documented("read_transcript", page_of=ExchangeJSON, query=_TranscriptQuery)
    def get(self, request: Request, name: str) -> Response:
        """An agent's exchanges, oldest first. Only for its own device and for staff."""
        query = self.query(_TranscriptQuery)
        exchanges = transcript_of(self.caller, find_agent(self.caller, name))
        if "range" in query:
            exchanges = exchanges.filter(position__range=parse_positions(query["range"]))
        page = paginate(request, exchanges, query, key="position")
        return Response(page.showing(present_exchanges(page.rows, query["detail"])))


class Timeline(Endpoint):
    @documented("read_timeline", page_of=TimelineJSON, query=_TimelineQuery)
    def get(self, request: Request) -> Response:
        """The exchanges of all the agents whose transcripts you may read, newest first."""
        query, exchanges = self.query(_TimelineQuery), timeline_of(self.caller)
        page = paginate(request, exchanges, query, order="desc", sorted_by="timestamp")
        names = [address(row.agent.name, row.agent.device_id, self.caller.device_id) for row in page.rows]
        shown = present_exchanges(page.rows, query["detail"])
        return Response(page.showing([{**one, "instance": name} for one, name in zip(shown, names, strict=True)]))
