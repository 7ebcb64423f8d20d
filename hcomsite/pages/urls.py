from django.urls import include, path

from hcomsite.pages import home, search

urlpatterns = [
    path("", home.home, name="home"),
    path("search/", search.search, name="search"),
    path("", include("messaging.pages.urls")),
    path("", include("bundles.pages.urls")),
]
