import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_vouching"),
        ("matches", "0006_copy_ends_to_seats"),
    ]

    operations = [
        migrations.CreateModel(
            name="UnseenLoss",
            fields=[
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="matches.seat",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="seat",
            name="rated_as",
            field=models.ForeignKey(
                db_index=False,
                help_text="The guest who began the match, if its result is not for the player's rating.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="agents.player",
            ),
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                ("key", models.CharField(max_length=40, primary_key=True, serialize=False)),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parties",
                        to="matches.match",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "parties",
            },
        ),
    ]
