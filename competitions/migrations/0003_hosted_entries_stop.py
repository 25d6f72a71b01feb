from typing import Any

from django.db import migrations, models

PAUSED = "Its competition has ended. Resume it if you want it to play on the open ladder."


def pause_released_entries(apps: Any, schema_editor: Any) -> None:
    """In release 0.2.0, a hosted entry went on to play on the open ladder unasked."""
    alias = schema_editor.connection.alias
    entries = apps.get_model("competitions", "Entry").objects.using(alias)
    released = entries.filter(team__competition__released_at__isnull=False)
    apps.get_model("agents", "Player").objects.using(alias).filter(
        pk__in=released.values("player"),
        kind="hosted",
        entered=False,
        retired=False,
        paused_because="",
    ).update(paused_because=PAUSED)


class Migration(migrations.Migration):
    dependencies = [("competitions", "0002_safe_deals_and_key_spelling")]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="plays_on",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its owner lets a hosted entry play past a ladder's minimum.",
            ),
        ),
        migrations.RunPython(pause_released_entries, migrations.RunPython.noop),
    ]
