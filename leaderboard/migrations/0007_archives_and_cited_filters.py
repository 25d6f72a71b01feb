from typing import Any

from django.db import migrations, models


def mark_archives(apps: Any, schema_editor: Any) -> None:
    """The ladders of earlier panels of judges were known only by their slugs."""
    ladders = apps.get_model("leaderboard", "Ladder").objects.using(schema_editor.connection.alias)
    ladders.filter(active=False, slug__contains="-panel-").update(is_archive=True)


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0006_managed_ladders"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="is_archive",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="filters",
            field=models.JSONField(help_text="Those of the page that chose its rows.", null=True),
        ),
        migrations.AlterField(
            model_name="playersummary",
            name="fingerprint",
            field=models.CharField(
                help_text="Of the results that it was made from.", max_length=60
            ),
        ),
        migrations.RunPython(mark_archives, migrations.RunPython.noop),
    ]
