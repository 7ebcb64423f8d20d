"""What every page shares: the login, the caller, and a refusal shown as a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from messaging.callers import Caller
from messaging.lib.api.errors import store_failure
from messaging.lib.errors import Refused

View = Callable[..., HttpResponse]


def page(view: View, methods: tuple[str, ...] = ("GET", "HEAD")) -> View:
    """The view takes the caller after the request."""

    @wraps(view)
    @require_http_methods(methods)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if "%00" in request.get_full_path():
                raise Refused("not_found", "No name holds a NUL byte.", status=404)
            response = view(request, Caller.for_user(request.user), **arguments)
        except Refused as refusal:
            response = render(request, "refusal.html", {"refusal": refusal}, status=refusal.status)
        except (OperationalError, InterfaceError) as error:
            # The page is rendered without the request, whose user would need the database again.
            failure = store_failure(error)
            response = render(None, "refusal.html", {"refusal": failure}, status=failure.status)
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return guarded


def way_back(given: QueryDict, default: str) -> str:
    """The parameter `next`, if it is one of this server's pages."""
    address = given.get("next", "")
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else default


def form_page(view: View) -> View:
    return page(view, ("GET", "HEAD", "POST"))


def action(view: View) -> View:
    return page(view, ("POST",))
