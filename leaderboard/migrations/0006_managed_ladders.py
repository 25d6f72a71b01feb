from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0005_player_summary"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="hides_ratings",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="ladder",
            name="managed",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
    ]
