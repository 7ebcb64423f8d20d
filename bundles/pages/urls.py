from django.urls import path

from bundles.pages import bundles, chains

urlpatterns = [
    path("bundles/", bundles.bundles, name="bundles"),
    path("bundles/<str:id>/", bundles.bundle, name="bundle"),
    path("bundles/<str:id>/files/<int:file_id>/", bundles.file, name="bundle-file"),
    path("bundles/<str:id>/chain/", chains.chain, name="chain"),
    path("agents/<str:name>/bundles/", bundles.bundles_of_agent, name="agent-bundles"),
]
