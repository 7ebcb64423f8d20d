from django.contrib import admin
from django.urls import path

from hcomsite.notifications import api
from hcomsite.notifications.admin import notifications_page

urlpatterns = [
    path("api/v1/notifications/", api.Destinations.as_view()),
    path("api/v1/notifications/<int:id>/", api.DestinationDetail.as_view()),
    path("api/v1/notifications/<int:id>/test/", api.DestinationTrial.as_view()),
    path("admin/notifications/", admin.site.admin_view(notifications_page), name="notifications"),
]
