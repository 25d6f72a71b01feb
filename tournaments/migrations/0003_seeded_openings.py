from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0002_runs_keep_the_log_prompt"),
    ]

    operations = [
        migrations.AddField(
            model_name="fixture",
            name="opening_moves",
            field=models.PositiveSmallIntegerField(
                db_default=0,
                default=0,
                help_text="The random bot makes these first, from the seed.",
            ),
        ),
    ]
