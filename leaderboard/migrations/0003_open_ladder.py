from typing import Any

from django.db import migrations, models

UNLINKED = 6


def open_the_ladder(apps: Any, schema_editor: Any) -> None:
    """The old standings stay on show until the refresh that this asks for has replaced them."""
    ladders, standings, refreshes = (
        apps.get_model("leaderboard", name).objects.using(schema_editor.connection.alias)
        for name in ("Ladder", "Standing", "Refresh")
    )
    ladders.create(slug="open", name="Open ladder")
    standings.filter(connected=False).update(section=UNLINKED)
    standings.update(credited=models.F("games"))
    refreshes.update(newest_result=-1)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0002_ladders")]
    operations = [migrations.RunPython(open_the_ladder)]
