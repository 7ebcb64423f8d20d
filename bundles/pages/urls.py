from django.urls import path

from bundles.pages import bundles, chains, contents, diffs, files, portable

urlpatterns = [
    path("bundles/", bundles.bundles, name="bundles"),
    path("bundles/compare/", diffs.compare, name="compare-bundles"),
    path("bundles/import/", portable.import_, name="import-bundle"),
    path("bundles/<str:id>/", contents.bundle, name="bundle"),
    path("bundles/<str:id>/opening/", contents.opening, name="bundle-opening"),
    path("bundles/<str:id>/exchanges/<int:position>/", contents.exchange, name="bundle-exchange"),
    path("bundles/<str:id>/events/<int:event_id>/", contents.event, name="bundle-event"),
    path("bundles/<str:id>/files/<int:file_id>/", files.file, name="bundle-file"),
    path("bundles/<str:id>/versions/<int:change_id>/", files.version, name="bundle-version"),
    path("bundles/<str:id>/commits/<str:commit_id>/", diffs.commit, name="bundle-commit"),
    path("bundles/<str:id>/uncommitted/", diffs.commit, name="bundle-uncommitted"),
    path("bundles/<str:id>/changes/", diffs.step, name="bundle-changes"),
    path("bundles/<str:id>/chain/", chains.chain, name="chain"),
    path("bundles/<str:id>/history/", chains.history, name="file-history"),
    path("bundles/<str:id>/export/", portable.export, name="export-bundle"),
    path("agents/<str:name>/bundles/", bundles.bundles_of_agent, name="agent-bundles"),
]
