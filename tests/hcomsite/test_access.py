import re
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from tests.support.cast import PRIVATE_WORD, Cast
from tests.support.routes import API, EVERYONE, LUNA, PAGES, PEOPLE, Call

# Each has a test of its own here, or with the login's.
NOT_IN_THE_TABLE = {"^api/v1/", "login/link/", "logout/"}


@pytest.fixture
def cast(db):
    return Cast()


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern).removeprefix("^" if prefix else ""), pattern.callback


def outcome(response):
    status = response.status_code
    if status in (401, 403, 404) or (status == 302 and "/login/" in response.url):
        return "refused"
    if status == 400 and b'"no_agent"' in response.content:
        return "refused"
    return "admitted" if status < 400 else f"{status} {response.content[:200]}"


def outcomes(cast, call, kinds=EVERYONE):
    answers = {kind: cast.answer(kind, call) for kind in kinds}
    told_too_much = {kind for kind, answer in answers.items() if PRIVATE_WORD.encode() in answer.content}
    assert told_too_much <= {*LUNA, "staff"}, call
    return {kind: outcome(answer) for kind, answer in answers.items()}


def test_the_table_has_every_route_and_method(cast):
    lines = map(cast.request_line, [*API, *PAGES])
    listed = {(resolve(urlsplit(path).path).route, method.lower()) for method, path in lines}
    for route, view in routes():
        if route in NOT_IN_THE_TABLE or route.startswith("admin/"):
            continue
        assert route in {listed_route for listed_route, _ in listed}
        if route.startswith("api/v1/"):
            methods = {method for method in ("get", "post", "put", "patch", "delete") if hasattr(view.cls, method)}
            assert {(route, method) for method in methods} <= listed


@pytest.mark.parametrize("calls", [API, PAGES], ids=["api", "pages"])
def test_each_call_admits_the_callers_that_the_table_names_and_no_others(cast, calls):
    surprises = [
        (call.target, kind, found)
        for call in calls
        for kind, found in outcomes(cast, call).items()
        if found != ("admitted" if kind in call.allowed else "refused")
    ]
    assert surprises == []


def test_every_page_of_the_admin_is_closed_to_all_but_staff(cast):
    admin_routes = [route for route, _ in routes() if route.startswith("admin/") and route != "admin/login/"]
    assert len(admin_routes) > 10
    for route in admin_routes:
        path = re.sub(r"\(\?P<app_label>.*?\)", "auth", route.rstrip("$"))
        path = re.sub(r"\(\?P<.*?\)|<.*?>", "1", path)
        for method in ("GET", "POST"):
            for kind in ("none", "owner", "member"):
                answer = cast.answer(kind, Call(f"{method} /{path}", set()))
                assert (answer.status_code, answer.url[:7]) == (302, "/admin/"), (route, kind)
                assert "login" in answer.url or route == "admin/logout/"


def test_a_stranger_cannot_tell_which_endpoints_exist(cast):
    assert cast.answer("none", Call("GET nothing/", set())).status_code == 401


def test_a_logged_in_browser_changes_nothing_at_another_sites_request(cast):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(cast.people["staff"])
    for call in [*API, *PAGES, Call("POST /logout/", PEOPLE)]:
        method, path = cast.request_line(call)
        if method != "GET" and call.allowed & PEOPLE:
            assert browser.generic(method, path).status_code == 403, call.target
