"""Schemathesis. HCOM_TEST_EXAMPLES sets how many requests it makes up for each operation, and HCOM_TEST_SEED which."""

import os
import re
from urllib.parse import urlsplit

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.cast import Cast, undone
from tests.support.routes import API, EXPORT

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# Called as plain WSGI, a wait or a stream answers at once.
APPLICATION = WSGIHandler()
_CONFIG = schemathesis.Config(seed=int(os.environ.get("HCOM_TEST_SEED", 1)))
schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True), config=_CONFIG)
schema.app = APPLICATION
schemathesis.serializer.alias("application/zip", "application/octet-stream")


@pytest.fixture
def cast(db):
    cast = Cast()
    # As Django's test client does, or the end of a request would close the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield cast
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def sound_cases(cast):
    """The route table's requests, which find things where made-up ones would get a 404."""
    for call in API:
        method, target = cast.request_line(call)
        address = urlsplit(target)
        match = resolve(address.path)
        operation = schema["/" + re.sub(r"<\w+:(\w+)>", r"{\1}", match.route)][method]
        query = dict(pair.split("=") for pair in address.query.split("&") if pair)
        body = {} if call.body is None else {"body": call.body}
        if call.body is EXPORT:
            body["body"], body["media_type"] = cast.body(call)
        yield call, operation.Case(path_parameters=match.kwargs, query=query, **body)


def check(cast, case, kind="owner", as_luna=True):
    with undone():
        headers = {"Authorization": f"Bearer {cast.tokens[kind]}", **({"Hcom-Agent": "luna"} if as_luna else {})}
        return case.call_and_validate(headers=headers, checks=CHECKS)


def test_each_operations_successful_answer_is_as_documented(cast):
    for call, case in sound_cases(cast):
        kind = "owner" if "owner" in call.allowed else "invited"
        assert check(cast, case, kind, call.as_luna).status_code < 300, call.target


@schema.parametrize()
@settings(max_examples=int(os.environ.get("HCOM_TEST_EXAMPLES", 10)), suppress_health_check=list(HealthCheck))
def test_no_made_up_request_gets_a_server_error_or_an_undocumented_answer(cast, case):
    kind = "invited" if case.operation.path.endswith("/enrolments/") else "owner"
    check(cast, case, kind)
    if case.path_parameters:
        call, sound = next(pair for pair in sound_cases(cast) if pair[1].operation.label == case.operation.label)
        case.path_parameters = sound.path_parameters
        check(cast, case, kind, call.as_luna)
