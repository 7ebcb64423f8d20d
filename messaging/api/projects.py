from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.projects import ProjectJSON
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body
from messaging.lib.api.schema import documented
from messaging.services.projects import find_project, screen_repository


class RepositoryBody(Body):
    name = serializers.CharField(max_length=255, help_text="The last part of its address, or its folder's name.")
    origin = serializers.RegexField(r"^[0-9a-f]{64}\Z", required=False, help_text="A hash of its address.")
    root = serializers.RegexField(r"^[0-9a-f]{40,64}\Z", required=False, help_text="The id of its first commit.")  # type: ignore[assignment]


class ProjectOfRepository(Endpoint):
    @documented("find_project", query=RepositoryBody, answer=ProjectJSON)
    def get(self, request: Request) -> Response:
        """The project that an agent would be in, if it started in this repository."""
        return Response({"name": find_project(screen_repository(self.query(RepositoryBody))).name})
