"""Every failure as `{"code", "detail", "hint"}`."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.db import InterfaceError, OperationalError, connection
from rest_framework import exceptions
from rest_framework.response import Response

from hcom_cli.shared.wire.errors import ErrorJSON
from messaging.lib.errors import Refused

_log = logging.getLogger(__name__)
_MOST_FAULTS_NAMED = 5


def present_refusal(refusal: Refused) -> ErrorJSON:
    return {"code": refusal.code, "detail": refusal.detail, "hint": refusal.hint}


def handle_exception(error: Exception, context: Any) -> Response:
    refusal = _as_refusal(error)
    headers = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else None
    return Response(present_refusal(refusal), status=refusal.status, headers=headers)


def _as_refusal(error: Exception) -> Refused:
    if isinstance(error, Refused):
        return error
    if isinstance(error, exceptions.ValidationError):
        return Refused("invalid", " ".join(list(_faults(error.detail))[:_MOST_FAULTS_NAMED]))
    if isinstance(error, exceptions.NotAuthenticated):
        return Refused("no_token", "This needs a token.", "Send `Authorization: Bearer $(hcom token)`.", 401)
    if isinstance(error, exceptions.APIException):
        code = "forbidden" if error.status_code == 403 else str(error.default_code)
        return Refused(code, str(error.detail), status=error.status_code)
    if isinstance(error, SuspiciousOperation):
        return Refused("bad_request", str(error))
    if isinstance(error, OperationalError | InterfaceError):
        return store_failure(error)
    _log.error("A request failed.", exc_info=error)
    return Refused("server_error", "The server failed.", "Its log says where.", 500)


def store_failure(error: Exception) -> Refused:
    cause = str(error).partition("\n")[0]
    _log.error("The database failed: %s", cause)
    if not connection.in_atomic_block:
        connection.close()
    if "disk is full" in cause or "No space left" in cause:
        return Refused("store_full", "The server's disk is full; nothing was written.", "Free some space.", 507)
    if cause.startswith("connection"):
        # The rest names the database's host and account, and this caller's token could not be checked.
        cause = "the server cannot connect to it"
    return Refused("store_unavailable", f"The database cannot be used: {cause}.", "Try again.", 503)


def _faults(detail: Any, path: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _faults(inner, path if key == "non_field_errors" else f"{path}.{key}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _faults(inner, path if isinstance(inner, str) else f"{path}.{index}")
    else:
        yield f"{path}: {detail}" if path else str(detail)
