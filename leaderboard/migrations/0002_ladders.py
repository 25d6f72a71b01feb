from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import leaderboard.models


def _on_a_ladder() -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(
        db_constraint=False,
        db_default="open",
        db_index=False,
        default="open",
        on_delete=django.db.models.deletion.PROTECT,
        related_name="+",
        to="leaderboard.ladder",
    )


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_vouching"),
        ("leaderboard", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Ladder",
            fields=[
                (
                    "slug",
                    models.SlugField(
                        help_text="Its name in addresses. It cannot change.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "games",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="An empty list is all.",
                        validators=[leaderboard.models.validate_games],
                    ),
                ),
                (
                    "fillers",
                    models.CharField(
                        choices=[
                            ("house", "house bots and the operator's models"),
                            ("bots", "house bots"),
                            ("nobody", "nobody"),
                        ],
                        default="house",
                        help_text="Who may fill a seat.",
                        max_length=10,
                    ),
                ),
                ("active", models.BooleanField(default=True, help_text="Its members queue on it.")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="profile",
            name="one_profile",
        ),
        migrations.RemoveConstraint(
            model_name="rating",
            name="one_rating",
        ),
        migrations.RemoveConstraint(
            model_name="standing",
            name="one_standing",
        ),
        migrations.AddField(
            model_name="standing",
            name="anchored",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Matches link it to the random bot."
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="credited",
            field=models.FloatField(db_default=0, default=0, help_text="Its matches that count."),
        ),
        migrations.AddField(
            model_name="standing",
            name="games_played",
            field=models.PositiveSmallIntegerField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name="standing",
            name="lead",
            field=models.FloatField(help_text="Over the random bot, in log-odds.", null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="lead_margin",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="section",
            field=models.PositiveSmallIntegerField(
                db_default=0, default=0, help_text="The table that it is listed in."
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="verified",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Only against house and vouched players."
            ),
        ),
        migrations.AlterField(
            model_name="standing",
            name="connected",
            field=models.BooleanField(default=True, help_text="Matches link it to a ranked group."),
        ),
        migrations.AddField(
            model_name="ladder",
            name="members",
            field=models.ManyToManyField(blank=True, related_name="ladders", to="agents.player"),
        ),
        migrations.AddField(model_name="profile", name="ladder", field=_on_a_ladder()),
        migrations.AddField(model_name="rating", name="ladder", field=_on_a_ladder()),
        migrations.AddField(model_name="result", name="ladder", field=_on_a_ladder()),
        migrations.AddField(model_name="standing", name="ladder", field=_on_a_ladder()),
        # Its key changes, and the next refresh works all its rows out again from the results.
        migrations.DeleteModel(name="GameSummary"),
        migrations.CreateModel(
            name="GameSummary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ladder", _on_a_ladder()),
                ("game", models.CharField(max_length=100)),
                (
                    "fingerprint",
                    models.CharField(
                        help_text="Of the ratings that it was made for.", max_length=60
                    ),
                ),
                ("matches", models.PositiveIntegerField()),
                ("decided_by_errors", models.PositiveIntegerField()),
                (
                    "advantages",
                    models.JSONField(help_text="The Bradley-Terry term of each seat or role."),
                ),
                ("refreshed_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.AddConstraint(
            model_name="gamesummary",
            constraint=models.UniqueConstraint(fields=("game", "ladder"), name="one_summary"),
        ),
        migrations.AddConstraint(
            model_name="profile",
            constraint=models.UniqueConstraint(
                fields=("player", "game", "ladder"), name="one_profile"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("game", "player", "ladder"), name="one_rating"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(
                fields=("board", "clean_only", "verified", "ladder", "player"), name="one_standing"
            ),
        ),
    ]
