from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from bundles import limits
from bundles.portable.exporting import export_bundle, export_name
from bundles.portable.importing import import_bundles
from bundles.selectors.bundles import find_bundle
from hcom_cli.shared.wire.bundles import ImportedJSON
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body
from messaging.lib.api.schema import documented
from messaging.lib.attachments import attachment

_ZIP = "application/zip"


class _ExportQuery(Body):
    alone = serializers.BooleanField(default=False, help_text="Without its ancestors, for a server that has them.")


class Export(Endpoint):
    @documented("export_bundle", answer=bytes, query=_ExportQuery, media_type=_ZIP)
    def get(self, request: Request, id: str) -> HttpResponse:
        """The bundle and its ancestors, as one file that another server can import."""
        bundle = find_bundle(id)
        return attachment(export_bundle(bundle, **self.query(_ExportQuery)), export_name(bundle), _ZIP)


class Import(Endpoint):
    @documented("import_bundles", body={_ZIP: OpenApiTypes.BINARY}, answer=ImportedJSON)
    def post(self, request: Request) -> Response:
        """Store the bundles of an export under their own ids, all or none. Safe to repeat."""
        return Response(import_bundles(self.caller, request._request.read(limits.CHAIN_BYTES + 1)))
