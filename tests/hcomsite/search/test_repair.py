"""Each test has a store of its own, with one more migration than the project has."""

import sqlite3
from contextlib import closing

import pytest
from django.db.migrations.loader import MigrationLoader

from tests.support.live import Server

SETTINGS = """
from hcomsite.settings import *
INSTALLED_APPS = [*INSTALLED_APPS, "next_release"]
"""
MIGRATION = """
from django.db import migrations, models

def rebuild(apps, editor):
    message, column = apps.get_model("messaging", "Message"), models.IntegerField(default=0)
    column.set_attributes_from_name("urgency")
    editor.add_field(message, column)
    editor.remove_field(message, column)
    message.objects.filter(text="Old walrus").update(text="Old penguin")

class Migration(migrations.Migration):
    dependencies = {dependencies}
    operations = [migrations.RunPython(rebuild)]
"""


@pytest.fixture
def next_release(tmp_path):
    """The variables with which `hcom-server` also has a migration that adds a column to Message."""
    folder = tmp_path / "next" / "next_release" / "migrations"
    folder.mkdir(parents=True)
    (folder / "__init__.py").touch()
    (folder / "0001_column.py").write_text(MIGRATION.format(dependencies=MigrationLoader(None).graph.leaf_nodes()))
    (tmp_path / "next" / "next_settings.py").write_text(SETTINGS)
    return {"PYTHONPATH": str(tmp_path / "next"), "DJANGO_SETTINGS_MODULE": "next_settings"}


def found(server, word):
    return len(server.client().get("search/", q=word)["results"])


def test_search_follows_writes_during_and_after_a_migration_and_a_restore(server, next_release, tmp_path):
    server.agent("luna")
    server.client().send("Old walrus", ["@luna"])
    server.stop()
    server.env |= next_release
    server.manage("migrate")
    assert "no issues" in server.manage("check", "--database", "default").stdout
    server.start().client().send("New penguin", ["@luna"])
    assert (found(server, "walrus"), found(server, "penguin")) == (0, 2)

    server.manage("backup", tmp_path / "hcom.jsonl.gz")
    with Server(tmp_path / "restored", **next_release) as restored:
        restored.manage("restore", tmp_path / "hcom.jsonl.gz")
        assert "no issues" in restored.manage("check", "--database", "default").stdout
        assert found(restored.start(), "penguin") == 2


def test_a_lost_trigger_is_reported_and_a_start_repairs_it(server):
    if server.database:
        pytest.skip("Only SQLite has triggers.")
    with closing(sqlite3.connect(server.state / "store.sqlite3")) as store:
        store.execute("DROP TRIGGER search_messages_insert")
    server.agent("luna")
    server.client().send("Missed walrus", ["@luna"])
    assert found(server, "walrus") == 0
    assert "messaging_message has lost its triggers" in server.manage("check", "--database", "default").stderr
    server.stop()
    assert found(server.start(), "walrus") == 1
