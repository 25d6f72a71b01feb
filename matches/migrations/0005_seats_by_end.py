from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_vouching"),
        ("leaderboard", "0005_player_summary"),
        ("matches", "0004_ladders"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="ended_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="game",
            field=models.CharField(
                blank=True, db_default="", default="", editable=False, max_length=100
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["game", "ended_at"], name="matches_of_a_game_by_end"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["player", "ended_at", "match"], name="seats_by_end"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("ended_at__isnull", False)),
                fields=["player", "game", "ended_at", "match"],
                name="seats_of_a_game_by_end",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("ended_at__isnull", False)),
                fields=["player", "outcome", "ended_at", "match"],
                name="seats_of_an_outcome_by_end",
            ),
        ),
    ]
