from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.pages import admin_lists, fill, html_of, logged_in, page_addresses


def queries_of(client, addresses):
    made = []
    for address in addresses:
        with CaptureQueriesContext(connection) as queries:
            html_of(client, address)
        statements = (str(query["sql"]) for query in queries)
        # PostgreSQL's search sets planner options inside a savepoint, and neither reads anything.
        made.append([sql for sql in statements if not sql.startswith(("SET ", "SAVEPOINT", "RELEASE"))])
    return made


def test_more_rows_bring_no_more_queries_and_no_list_counts_its_table(device, other_device, luna, nova):
    staff, made, counts = logged_in("staff", is_staff=True), {"bundle": None}, []
    lists = [address for model, address in admin_lists().items() if model._meta.app_label != "auth"]
    for rounds in (2, 8):
        for number in range(rounds):
            made = fill(luna, other_device.start(f"extra{rounds}{number}"), extends=made["bundle"])
            nova.send("@luna", thread=f"thread{rounds}{number}")
        addresses = [*page_addresses(**made, word="hello&limit=100"), *lists]
        queries = queries_of(staff, addresses)
        counts.append(list(map(len, queries)))
    # A page may make fewer queries than before: one that shows no reply, say, looks up no parents.
    grown = {address: (few, many) for address, few, many in zip(addresses, *counts, strict=True) if many > few}
    assert not grown
    # A search asks seven indexes.
    most = [45 if address.startswith("/search/") else 30 for address in addresses]
    assert not [address for address, count, limit in zip(addresses, counts[1], most, strict=True) if count > limit]
    assert not [sql for of_a_page in queries for sql in of_a_page if sql.startswith("SELECT COUNT(")]
