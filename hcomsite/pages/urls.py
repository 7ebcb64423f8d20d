from django.urls import include, path

from hcomsite.pages import agent_work, home, search

urlpatterns = [
    path("", home.home, name="home"),
    path("search/", search.search, name="search"),
    path("agents/<str:name>/", agent_work.work, name="agent"),
    path("", include("messaging.pages.urls")),
    path("", include("bundles.pages.urls")),
]
