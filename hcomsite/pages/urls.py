from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [
    path("", RedirectView.as_view(url="/admin/"), name="home"),
    path("messages/<int:id>/", RedirectView.as_view(url="/"), name="message"),
    path("agents/<str:name>/transcript/<int:position>/", RedirectView.as_view(url="/"), name="transcript"),
]
