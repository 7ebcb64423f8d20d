from django.db import migrations

from hcomsite.search import index


def create_indexes(apps, schema_editor):
    indexes = [index.MESSAGES, index.PROMPTS, index.STEPS]
    for statement in index.creation_sql(schema_editor.connection.vendor, indexes):
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("hcomsite", "0001_initial"), ("messaging", "0001_initial")]
    operations = [migrations.RunPython(create_indexes)]
