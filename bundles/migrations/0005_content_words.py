import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bundles", "0004_base_versions")]

    operations = [
        migrations.CreateModel(
            name="ContentWords",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("words", models.TextField(blank=True)),
                (
                    "content",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="bundles.content"
                    ),
                ),
            ],
            options={"verbose_name_plural": "content words"},
        ),
    ]
