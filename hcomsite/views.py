from typing import Any

from django.db import DatabaseError, InterfaceError, connections
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from messaging.lib.api.base import Endpoint
from messaging.lib.errors import Refused
from messaging.lib.store_files import check_store_files
from messaging.selectors.events import last_event_id


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        last_event_id()
        check_store_files(connections["default"])
    except Refused:
        return HttpResponse("the store's files are gone\n", content_type="text/plain", status=503)
    except (DatabaseError, InterfaceError):
        return HttpResponse("the database does not answer\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@extend_schema(exclude=True)
class NoSuchEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        hint = "/api/docs/ lists the endpoints." if request.path.endswith("/") else "Every address ends with a slash."
        raise Refused("not_found", f"There is no endpoint {request.path[:200]!r}.", hint, 404)
