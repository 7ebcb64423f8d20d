from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from messaging.callers import Caller
from messaging.lib.pages.base import action, way_back
from messaging.services import brake


@action
def release(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    brake.release(caller, name)
    return redirect(way_back(request.POST, "/"))
