"""Describing endpoints in the OpenAPI document. Answers are described by the types that mypy holds them to."""

from collections.abc import Callable
from typing import Any, TypeVar

import django_filters
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema

from hcom_cli.shared.wire.errors import ErrorJSON
from messaging.filters import AnyOf, IdFilter

Method = TypeVar("Method", bound=Callable[..., Any])

_AGENT_HEADER = OpenApiParameter(
    "Hcom-Agent", str, OpenApiParameter.HEADER, description="The agent to act as. It needs a token."
)
_KEY_HEADER = OpenApiParameter(
    "Idempotency-Key", str, OpenApiParameter.HEADER, description="Makes the request safe to repeat for a week."
)
_TIME = {"type": "string", "format": "date-time"}
_ERROR_SHAPE = {"$ref": "#/components/schemas/Error"}
_ERROR = OpenApiResponse(_ERROR_SHAPE, "The request was refused, and changed nothing.")
_FAILURE = OpenApiResponse(_ERROR_SHAPE, "The store is unavailable (503) or full (507).")


class _TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "messaging.lib.api.auth.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class _SessionScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "messaging.lib.api.auth.SessionAuthentication"
    name = "login"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "cookie", "name": "hcom_session"}


def schema_of(shape: Any) -> Any:
    return _with_plain_times(resolve_type_hint(shape))  # type: ignore[no-untyped-call]


def _with_plain_times(schema: Any) -> Any:
    """`Time` is two types in Python and one in JSON. As a `oneOf`, every time would match both, and so be invalid."""
    if isinstance(schema, list):
        return [_with_plain_times(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if _TIME in (choices := schema.get("oneOf", ())):
        return {**schema, "oneOf": [one for one in choices if one != {"type": "string"}]}
    return {key: _with_plain_times(part) for key, part in schema.items()}


def add_error_component(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = schema_of(ErrorJSON)
    return result


def documented(
    name: str,
    *,
    body: Any = None,
    example: dict[str, Any] | None = None,
    answer: Any = None,
    page_of: Any = None,
    status: int = 200,
    query: Any = None,
    filters: type[django_filters.FilterSet] | None = None,
    idempotent: bool = False,
    media_type: str = "application/json",
) -> Callable[[Method], Method]:
    """`answer` and `page_of` take types (a TypedDict, `str`); `body` and `query` take serializers."""
    schema = schema_of(answer) if answer else None
    if page_of:
        properties = {"results": schema_of(list[page_of]), "next": schema_of(str | None)}
        schema = {"type": "object", "properties": properties, "required": list(properties)}
    parameters = [_AGENT_HEADER, *([_KEY_HEADER] if idempotent else []), *([query] if query else [])]
    parameters += [_parameter(*item) for item in filters.base_filters.items()] if filters else []
    return extend_schema(
        operation_id=name,
        request=body,
        examples=[OpenApiExample("Example", example, request_only=True)] if example else None,
        parameters=parameters,
        responses={(status, media_type): OpenApiResponse(schema, "Done."), "4XX": _ERROR, "5XX": _FAILURE},
    )


def _parameter(name: str, filter: django_filters.Filter) -> OpenApiParameter:
    description = filter.extra.get("help_text", "")
    if isinstance(filter, AnyOf):
        return OpenApiParameter(name, str, many=True, enum=filter.extra.get("allowed"), description=description)
    if isinstance(filter, django_filters.IsoDateTimeFilter):
        return OpenApiParameter(name, OpenApiTypes.DATETIME, description=description)
    return OpenApiParameter(name, int if isinstance(filter, IdFilter) else str, description=description)
