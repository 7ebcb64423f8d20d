"""Taking a bundle away, and bringing one in."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bundles import limits
from bundles.portable.exporting import export_bundle, export_name
from bundles.portable.importing import import_bundles
from bundles.selectors.bundles import find_bundle
from hcom_cli.shared.text.wording import count_text
from messaging.callers import Caller
from messaging.lib.attachments import attachment
from messaging.lib.errors import Refused
from messaging.lib.pages.base import form_page, page


@page
def export(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    return attachment(export_bundle(found, alone="alone" in request.GET), export_name(found), "application/zip")


@form_page
def import_(request: HttpRequest, caller: Caller) -> HttpResponse:
    context = {"most_bytes": limits.CHAIN_BYTES, "most_mib": limits.CHAIN_BYTES // limits.MIB}
    if request.method != "POST":
        return render(request, "bundles/import.html", context)
    try:
        if not (upload := request.FILES.get("export")):
            raise Refused("no_file", "Choose a file to import.")
        limits.check_chain(size=upload.size or 0, items=0)
        done = import_bundles(caller, upload.read())
    except Refused as refusal:
        return render(request, "bundles/import.html", {**context, "refusal": refusal}, status=refusal.status)
    imported, already_there = count_text(len(done["imported"]), "bundle"), len(done["already_there"])
    messages.success(request, f"Imported {imported}; {already_there} already there.")
    if masked := done.get("masked"):
        messages.warning(request, f"Masked {count_text(masked, 'credential')}.")
    return redirect("bundle", done["bundle_id"])
