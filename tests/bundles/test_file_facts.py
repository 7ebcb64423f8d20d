"""A file's facts are declared as columns, as a wire type and as a request's fields. None can import another's form."""

from bundles.api.bodies import FileFacts
from bundles.models import BundleFile
from hcom_cli.shared.wire.files import FILE_FACTS


def test_every_plain_column_is_a_fact_and_so_is_copied_shown_and_exported():
    columns = {field.name for field in BundleFile._meta.fields if not (field.is_relation or field.primary_key)}
    assert columns == set(FILE_FACTS)


def test_a_request_can_give_every_fact_but_those_that_the_server_decides():
    assert set(FileFacts().fields) == set(FILE_FACTS) - {"omitted", "masked"}
