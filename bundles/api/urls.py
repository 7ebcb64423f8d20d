from django.urls import path

from . import portable, reading, writing

urlpatterns = [
    path("handoffs/", writing.Handoffs.as_view()),
    path("handoffs/draft/", writing.HandoffDraft.as_view()),
    path("bundles/", writing.Bundles.as_view()),
    path("bundles/prepare/", writing.Prepare.as_view()),
    path("bundles/manifest/", writing.Manifest.as_view()),
    path("bundles/contents/", writing.Contents.as_view()),
    path("bundles/contents/missing/", writing.MissingContents.as_view()),
    path("bundles/import/", portable.Import.as_view()),
    path("bundles/<str:id>/", reading.BundleDetail.as_view()),
    path("bundles/<str:id>/expand/", reading.Expansion.as_view()),
    path("bundles/<str:id>/text/", reading.Reading.as_view()),
    path("bundles/<str:id>/chain/", reading.Chain.as_view()),
    path("bundles/<str:id>/chain/expand/", reading.ChainExpansion.as_view()),
    path("bundles/<str:id>/files/", reading.Files.as_view()),
    path("bundles/<str:id>/file/", reading.File.as_view()),
    path("bundles/<str:id>/copies/", reading.Copies.as_view()),
    path("bundles/<str:id>/compare/", reading.Comparison.as_view()),
    path("bundles/<str:id>/export/", portable.Export.as_view()),
]
