from django.urls import path

from . import api

urlpatterns = [
    path("enrolments/", api.Enrolments.as_view()),
    path("devices/", api.Devices.as_view()),
    path("devices/<str:id>/revoke/", api.DeviceRevocation.as_view()),
    path("tokens/", api.Tokens.as_view()),
    path("tokens/<int:id>/revoke/", api.TokenRevocation.as_view()),
]
