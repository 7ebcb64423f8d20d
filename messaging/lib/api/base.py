import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import orjson
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from messaging.callers import Caller
from messaging.lib.api.wire import DEFAULT_BODY_LIMIT
from messaging.lib.errors import Refused
from messaging.lib.parameters import refuse_unknown_parameters
from messaging.services.idempotency import create_once


@cache
def _shared(serializer: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    # Building a serializer's fields takes longer than using them, and `run_validation` keeps no state.
    return serializer()


class Endpoint(APIView):
    """Parses, calls one service or selector, and presents."""

    open_to_bots = False
    body_limit = DEFAULT_BODY_LIMIT

    @property
    def caller(self) -> Caller:
        return cast(Caller, self.request.auth)

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "\0" in request.path_info:
            raise Refused("not_found", "No name holds a NUL byte.", status=404)

    def body(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        data = self.request.data
        if not isinstance(data, dict):
            raise Refused("invalid", "The body must be a JSON object.")
        parsed: dict[str, Any] = _shared(serializer).run_validation(dict(data))
        return parsed

    def query(self, serializer: type[serializers.Serializer[Any]], *, only: bool = True) -> dict[str, Any]:
        """Parameters other than filters. With `only`, any other parameter is refused."""
        given, parser = self.request.query_params, _shared(serializer)
        if only:
            refuse_unknown_parameters(given, parser.fields)
        parsed: dict[str, Any] = parser.run_validation({name: given[name] for name in given if name in parser.fields})
        return parsed

    def created(self, create: Callable[[], Any]) -> Response:
        """Answers 201 with what `create` returns, which must be plain JSON. Honours `Idempotency-Key`."""
        request, caller = self.request, self.caller
        if not (key := request.META.get("HTTP_IDEMPOTENCY_KEY")):
            return Response(create(), status=201)
        scope = [caller.token_id, caller.user and caller.user.pk, caller.agent and caller.agent.pk, request.path, key]
        return Response(create_once(_digest(scope), _digest(request.data), create), status=201)


def _digest(value: Any) -> str:
    try:
        return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()
    except orjson.JSONEncodeError:
        raise Refused("bad_json", "The body is nested too deeply.") from None
