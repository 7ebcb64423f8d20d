from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from bundles import limits
from bundles.portable.exporting import export_bundle
from bundles.portable.importing import import_bundles
from bundles.selectors.bundles import find_bundle
from hcom_cli.shared.wire.bundles import ImportedJSON
from messaging.lib.api.base import Endpoint
from messaging.lib.api.schema import documented

_ZIP = "application/zip"


class Export(Endpoint):
    @documented("export_bundle", answer=bytes, media_type=_ZIP)
    def get(self, request: Request, id: str) -> HttpResponse:
        """The bundle and its ancestors, as one file that another server can import."""
        bundle = find_bundle(id)
        disposition = f'attachment; filename="{bundle.pk.replace(":", "-")}.zip"'
        return HttpResponse(export_bundle(bundle), content_type=_ZIP, headers={"Content-Disposition": disposition})


class Import(Endpoint):
    @documented("import_bundles", body={_ZIP: OpenApiTypes.BINARY}, answer=ImportedJSON)
    def post(self, request: Request) -> Response:
        """Store the bundles of an export under their own ids, all or none. Safe to repeat."""
        return Response(import_bundles(self.caller, request._request.read(limits.CHAIN_BYTES + 1)))
