from typing import Any

from django.db import migrations, models


def forget_histories(apps: Any, schema_editor: Any) -> None:
    """Histories held TrueSkill. Without their fingerprints, the next refit writes them in Elo."""
    apps.get_model("leaderboard", "PlayerSummary").objects.update(history=[], fingerprint="")
    apps.get_model("leaderboard", "GameSummary").objects.update(fingerprint="")


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0008_player_summary_table")]

    operations = [
        migrations.AddField(
            model_name="snapshot",
            name="marks",
            field=models.JSONField(
                help_text="Its levels. Null if it was not cited in Elo.", null=True
            ),
        ),
        migrations.RunPython(forget_histories, migrations.RunPython.noop),
    ]
