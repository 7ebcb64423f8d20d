import gc
import weakref

from django.http import HttpResponse

from hcomsite.serving.pool import DjangoPool


def test_what_a_response_holds_is_freed_without_the_collector():
    class Payload:
        pass

    payloads = weakref.WeakSet()

    def application(environ, start_response):
        response = HttpResponse(b"body")
        response.cycle, response.data = response, Payload()
        response.close = lambda: None
        payloads.add(response.data)
        return response

    gc.disable()
    try:
        assert DjangoPool(application)._respond({}).body == b"body"
        assert not payloads
    finally:
        gc.enable()
