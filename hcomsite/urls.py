from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from hcomsite import views
from hcomsite.login import views as login
from hcomsite.moderation.form import moderate
from hcomsite.moderation.leak_page import leak_page
from hcomsite.search.api import Search

_negotiating = {"content_negotiation_class": DefaultContentNegotiation}

urlpatterns = [
    path("api/v1/", include("messaging.api.urls")),
    path("api/v1/", include("bundles.api.urls")),
    path("api/v1/search/", Search.as_view()),
    path("api/v1/login-links/", login.LoginLinks.as_view()),
    path("", include("hcomsite.notifications.urls")),
    re_path(r"^api/v1/", views.NoSuchEndpoint.as_view()),
    path("api/schema/", SpectacularAPIView.as_view(**_negotiating), name="schema"),
    path("api/docs/", login_required(SpectacularSwaggerSplitView.as_view()), name="api-docs"),
    path("healthz", views.healthz),
    path("login/", login.PasswordLogin.as_view(), name="login"),
    path("login/link/", login.link_login),
    path("password/", login.PasswordChange.as_view(), name="password"),
    path("logout/", LogoutView.as_view(), name="logout"),
    # In place of the admin's own login, so that every password passes the one throttle.
    path("admin/login/", login.PasswordLogin.as_view()),
    path("admin/leaks/", admin.site.admin_view(leak_page), name="leaks"),
    path("admin/moderate/<slug:name>/", admin.site.admin_view(moderate), name="moderate"),
    path("admin/", admin.site.urls),
    path("", include("hcomsite.pages.urls")),
]
