import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.bundles.making import create, talk

CALLS = [
    "",
    "prepare/",
    *(f"{{}}/{below}" for below in ("", "expand/", "text/", "files/", "chain/", "chain/expand/", "export/")),
]


def grow(luna, parent, size):
    talk(luna, 1, size, edits=["a.py"])
    for number in range(size):
        luna.send("@nova")
        files = {f"{number}-{n}.py": {"text": f"{number} {n}", "diff": f"+{n}"} for n in range(size)}
        parent = create(luna, events=["1-999999"], transcript=["1-99:detailed"], files=files, extends=parent)
    return parent


@pytest.mark.parametrize("call", CALLS)
def test_more_rows_take_no_more_queries(luna, nova, call):
    def queries(bundle):
        with CaptureQueriesContext(connection) as captured:
            assert luna.call("GET", f"bundles/{call.format(bundle)}").status_code == 200
        return len(captured)

    small = grow(luna, None, 1)
    few = queries(small)
    assert queries(grow(luna, small, 8)) <= few
