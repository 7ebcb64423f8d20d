import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.pages import html_of, logged_in


@pytest.fixture
def member(device):
    return logged_in("member")


@pytest.mark.parametrize(
    "address", ["/messages/", "/threads/work/", "/inbox/", "/agents/luna/messages/", "/messages/{first}/"]
)
def test_the_cards_of_a_page_take_one_query_and_none_without_bundles(member, luna, address):
    first = luna.send("@bigboss", thread="work")["event_id"]

    def cards_and_queries():
        with CaptureQueriesContext(connection) as queries:
            html = html_of(member, address.format(first=first))
        titles = sorted(re.findall(r'class="title icon box">([^<]*)<', html))
        return titles, sum("bundles_bundle" in str(query["sql"]) for query in queries)

    assert cards_and_queries() == ([], 0)
    for title in "ABC":
        bundle = {"title": title, "description": "Why"}
        luna.post("handoffs/", {"to": ["@bigboss"], "text": "Yours", "reply_to": first, "bundle": bundle})
    assert cards_and_queries() == (["A", "B", "C"], 1)
