from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from . import views

_negotiating = {"content_negotiation_class": DefaultContentNegotiation}

urlpatterns = [
    path("api/v1/", include("messaging.api.urls")),
    path("api/v1/", include("bundles.api.urls")),
    path("api/v1/", include("hcomsite.team.urls")),
    re_path(r"^api/v1/", views.NoSuchEndpoint.as_view()),
    path("api/schema/", SpectacularAPIView.as_view(**_negotiating), name="schema"),
    path("api/docs/", login_required(SpectacularSwaggerSplitView.as_view()), name="api-docs"),
    path("healthz", views.healthz),
    path("admin/", admin.site.urls),
]
