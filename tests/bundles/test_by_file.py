import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bundles.models import Bundle
from bundles.selectors.by_file import holding_file
from tests.bundles.making import create
from tests.support.pages import html_of, logged_in


@pytest.fixture
def bundles(luna):
    change = {"path": "lib/auth.py", "mode": "100644", "text": "x\n"}
    commit = {"commit_id": "a" * 40, "parents": [], "text": "tree 0\n\nWork\n", "changes": [change]}
    not_its_own = {"path": "diary.txt", "mode": "100644", "omitted": "older"}
    create(luna, "saved", files={"src/auth.py": "x\n"})
    create(luna, "committed", tree={"head": "a" * 40, "commits": [commit], "uncommitted": [not_its_own]})
    create(luna, "other", files={"src/oauth.py": "x\n", "100%_é.md": "x\n"})


def titles(typed):
    return list(Bundle.objects.filter(holding_file(typed)).order_by("event").values_list("title", flat=True))


@pytest.mark.parametrize("few", [300, 0])
def test_a_path_or_its_end_finds_saved_and_committed_files(bundles, monkeypatch, few):
    monkeypatch.setattr("messaging.lib.id_filters._FEW", few)
    assert titles("auth.py") == ["saved", "committed"]
    assert titles("./src/auth.py") == titles("../src//auth.py") == titles("/srv/shop/src/auth.py") == ["saved"]
    assert titles("100%_é.md") == ["other"]
    assert not any(map(titles, ["SRC/auth.py", "rc/auth.py", "diary.txt", "src", "/", "%"]))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL rightly scans a table this small.")
def test_both_tables_are_read_by_their_index(bundles):
    with CaptureQueriesContext(connection) as queries:
        holding_file("src/auth.py")
    with connection.cursor() as cursor:
        plans = [str(cursor.execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall()) for query in queries]
    assert ["SEARCH" in plan and "_by_name" in plan for plan in plans] == [True, True]


def test_the_api_and_the_page_have_the_filter(bundles, luna):
    found = luna.get("bundles/", file=["lib/auth.py", "oauth.py"])["results"]
    assert [bundle["title"] for bundle in found] == ["other", "committed"]
    html = html_of(logged_in("member"), "/bundles/?file=lib/auth.py&project=")
    assert ">committed<" in html and ">saved<" not in html
