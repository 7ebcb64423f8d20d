from django.urls import path

from bundles.api import creation, portable, retrieval, take_over

urlpatterns = [
    path("agents/<str:name>/take-over/", take_over.TakeOver.as_view()),
    path("handoffs/", creation.Handoffs.as_view()),
    path("handoffs/draft/", creation.HandoffDraft.as_view()),
    path("bundles/", creation.Bundles.as_view()),
    path("bundles/prepare/", creation.Prepare.as_view()),
    path("bundles/manifest/", creation.Manifest.as_view()),
    path("bundles/contents/", creation.Contents.as_view()),
    path("bundles/contents/missing/", creation.MissingContents.as_view()),
    path("bundles/import/", portable.Import.as_view()),
    path("bundles/<str:id>/", retrieval.BundleDetail.as_view()),
    path("bundles/<str:id>/expand/", retrieval.Expansion.as_view()),
    path("bundles/<str:id>/text/", retrieval.Reading.as_view()),
    path("bundles/<str:id>/chain/", retrieval.Chain.as_view()),
    path("bundles/<str:id>/chain/expand/", retrieval.ChainExpansion.as_view()),
    path("bundles/<str:id>/files/", retrieval.Files.as_view()),
    path("bundles/<str:id>/file/", retrieval.File.as_view()),
    path("bundles/<str:id>/copies/", retrieval.Copies.as_view()),
    path("bundles/<str:id>/tree/", retrieval.WorkingTree.as_view()),
    path("bundles/<str:id>/tree/contents/", retrieval.TreeContents.as_view()),
    path("bundles/<str:id>/compare/", retrieval.Comparison.as_view()),
    path("bundles/<str:id>/export/", portable.Export.as_view()),
]
