from typing import Any

from django.http import QueryDict
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.search import HitJSON
from hcomsite.search.finding import PAGE_HITS, search
from hcomsite.search.moments import moment_of
from hcomsite.search.query import TYPES
from messaging.lib.api.base import Endpoint
from messaging.lib.api.paging import next_url
from messaging.lib.api.schema import documented
from messaging.lib.errors import Refused
from messaging.lib.parameters import refuse_unknown_parameters


class SearchQuery(serializers.Serializer[Any]):
    """Parses to the keyword arguments of `search`."""

    q = serializers.CharField(
        source="text", max_length=2000, help_text='Words and "phrases", all of which must be present.'
    )
    type = serializers.ListField(source="types", child=serializers.ChoiceField(TYPES), required=False)
    agent = serializers.CharField(required=False, max_length=200, help_text="Who wrote it: a name, or name:DEVICE.")
    thread = serializers.CharField(required=False, max_length=200, help_text="Only messages in this thread.")
    project = serializers.CharField(required=False, max_length=200, help_text="Only this project's.")
    after = serializers.CharField(required=False, max_length=64, help_text="An ISO 8601 time, or an event's id.")
    before = serializers.CharField(required=False, max_length=64, help_text="An ISO 8601 time, or an event's id.")
    cursor = serializers.CharField(required=False, help_text="From `next`.")
    limit = serializers.IntegerField(default=PAGE_HITS, min_value=1, max_value=100)


def parse_search(given: QueryDict) -> dict[str, Any]:
    parser = SearchQuery(data=given)
    refuse_unknown_parameters(given, parser.fields)
    if not parser.is_valid():
        name, faults = next(iter(parser.errors.items()))
        raise Refused(
            "bad_filter", f"{name}: Choose from {', '.join(TYPES)}." if name == "type" else f"{name}: {faults[0]}"
        )
    parsed = dict(parser.validated_data)
    return parsed | {name: moment_of(name, parsed[name]) for name in parsed.keys() & {"after", "before"}}


class Search(Endpoint):
    @documented("search", page_of=HitJSON, query=SearchQuery)
    def get(self, request: Request) -> Response:
        """Messages, bundles and the transcripts that you may read, newest first. A short page need not be the last."""
        hits, cursor = search(self.caller, **parse_search(request.query_params))
        following = cursor and next_url(request, cursor)
        return Response({"results": hits, "next": following})
