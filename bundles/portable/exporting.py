import io
from itertools import chain
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from bundles import limits
from bundles.models import Bundle
from bundles.portable.records import FORMAT, INDEX, OBJECTS, VERSION, load_whole
from bundles.selectors.bundles import whole_lineage
from bundles.selectors.files import read_contents
from bundles.services.contents import hash_of


def export_name(bundle: Bundle) -> str:
    return f"{bundle.pk.replace(':', '-')}.zip"


def export_bundle(bundle: Bundle, *, alone: bool = False) -> bytes:
    """A ZIP file of the bundle and its ancestors. One that goes `alone` is for a server that has those."""
    wholes = load_whole([bundle] if alone else whole_lineage(bundle))
    records = {hash_of(record): record for record in (whole.to_json() for whole in wholes)}
    held = {sha256 for whole in wholes for sha256 in whole.hashes()} - records.keys()
    index = orjson.dumps({"format": FORMAT, "version": VERSION, "bundles": list(records)}, option=orjson.OPT_INDENT_2)
    output, size = io.BytesIO(), len(index)
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(INDEX, index)
        for sha256, data in chain(records.items(), read_contents(held)):
            archive.writestr(OBJECTS + sha256, data)
            size += len(data)
    # What no server would import must not pass for a backup.
    limits.check_chain(size=max(size, output.tell()), items=0)
    return output.getvalue()
