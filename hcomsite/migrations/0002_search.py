from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from hcomsite.search import index


def create_indexes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    indexes = [index.MESSAGES, index.BUNDLES, index.PROMPTS, index.STEPS]
    for statement in index.creation_sql(schema_editor.connection.vendor, indexes):
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("hcomsite", "0001_initial"), ("messaging", "0001_initial"), ("bundles", "0001_initial")]
    operations = [migrations.RunPython(create_indexes)]
