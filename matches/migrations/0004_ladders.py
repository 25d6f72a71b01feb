import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0002_ladders"),
        ("matches", "0003_left_for_invalid_moves"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="ladder",
            field=models.ForeignKey(
                db_constraint=False,
                db_default="open",
                db_index=False,
                default="open",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="leaderboard.ladder",
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="ladder",
            field=models.ForeignKey(
                db_constraint=False,
                db_default="open",
                db_index=False,
                default="open",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="leaderboard.ladder",
            ),
        ),
    ]
