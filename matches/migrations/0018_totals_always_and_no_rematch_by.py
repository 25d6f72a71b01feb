from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0017_complete_the_first_releases_rows")]

    operations = [
        # Processes of 0.2.0 name the column in every statement on a match, so dropping it would
        # stop all play during a rolling upgrade. On SQLite, the next operation drops it.
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.RemoveField(model_name="match", name="rematch_by")]
        ),
        migrations.AlterField(
            model_name="match",
            name="written",
            field=models.JSONField(
                db_default=[],
                default=list,
                help_text="Each seat's bytes of replies and of actions.",
            ),
        ),
    ]
