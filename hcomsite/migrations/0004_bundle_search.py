from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from hcomsite.search import index

INDEXES = [
    index.Index("search_file_names", "bundles_bundlefile", "id", ("path",)),
    index.Index("search_change_names", "bundles_bundlechange", "id", ("path",)),
    index.Index("search_contents", "bundles_contentwords", "id", ("words",)),
]


def create_indexes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    vendor = schema_editor.connection.vendor
    done_already = set(index.creation_sql(vendor, []))
    for statement in index.creation_sql(vendor, INDEXES):
        if statement not in done_already:
            schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("hcomsite", "0003_notifications"), ("bundles", "0005_content_words")]
    operations = [migrations.RunPython(create_indexes)]
