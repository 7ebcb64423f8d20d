from django.http import HttpResponse
from django.utils.http import content_disposition_header

from hcom_cli.shared.text.terminal import safe_line


def attachment(data: bytes, name: str, media_type: str = "application/octet-stream") -> HttpResponse:
    """A file that a browser saves and never shows. Its type does not follow its name, so no script tag runs it."""
    disposition = content_disposition_header(True, safe_line(name) or "file")
    return HttpResponse(data, content_type=media_type, headers={"Content-Disposition": disposition})
