import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hcomsite.settings")
_django = get_wsgi_application()

from hcomsite.serving.gateway import Gateway  # noqa: E402 (it imports models, so Django must be set up first)

application = Gateway(_django)

# Import every view now, so that no request pays for it, and spare the collector from walking all that code again.
get_resolver().url_patterns  # noqa: B018
gc.freeze()
