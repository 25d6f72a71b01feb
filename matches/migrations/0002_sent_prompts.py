import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="move",
            name="attempts_left",
            field=models.PositiveSmallIntegerField(help_text="After an invalid move.", null=True),
        ),
        migrations.CreateModel(
            name="SentPrompt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("move_number", models.PositiveIntegerField()),
                ("seat", models.PositiveSmallIntegerField()),
                (
                    "shared",
                    models.PositiveIntegerField(
                        help_text="Characters kept from the seat's last prompt."
                    ),
                ),
                ("rest", models.TextField()),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prompts",
                        to="matches.match",
                    ),
                ),
            ],
            options={
                "ordering": ["move_number"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("match", "move_number"), name="one_prompt_a_move"
                    )
                ],
            },
        ),
    ]
