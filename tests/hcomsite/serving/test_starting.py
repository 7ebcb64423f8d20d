import pytest
from django.core.management import call_command
from django.db import connection

from messaging.lib.errors import Refused


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL needs no SQLite.")
def test_a_sqlite_that_cannot_store_a_send_is_refused_at_the_start(monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(Refused, match=r"needs SQLite 3\.35"):
        call_command("serve", port=0)


@pytest.mark.parametrize("arguments", [[], ["8000", "--noreload"]])
def test_runserver_points_to_serve(arguments):
    with pytest.raises(Refused) as refusal:
        call_command("runserver", *arguments)
    assert "hcom-server serve" in refusal.value.hint
