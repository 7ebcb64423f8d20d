"""JSON in and out."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

import orjson
from rest_framework import negotiation, parsers, renderers

from messaging import limits
from messaging.lib.errors import Refused

# JSON can take six bytes to write one byte of a message.
DEFAULT_BODY_LIMIT = 7 * limits.MESSAGE_BYTES


def to_json(data: Any) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_UTC_Z)


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = getattr((parser_context or {}).get("view"), "body_limit", DEFAULT_BODY_LIMIT)
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise Refused("too_large", f"The request is over the limit of {limit // limits.MIB} MiB.", status=413)
        try:
            return orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise Refused("bad_json", f"The body is not JSON in UTF-8: {error}") from None


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else to_json(data)


class AlwaysJSON(negotiation.DefaultContentNegotiation):
    """`curl -d` calls its body a form unless told otherwise, and JSON is all that we speak."""

    def select_parser(self, request: Any, parsers: Iterable[Any]) -> Any:
        return next(iter(parsers))

    def select_renderer(self, request: Any, renderers: Iterable[Any], format_suffix: str | None = None) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
