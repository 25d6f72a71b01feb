import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0003_open_ladder"),
    ]

    operations = [
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("key", models.SlugField(primary_key=True, serialize=False)),
                ("board", models.CharField(max_length=100)),
                ("clean_only", models.BooleanField()),
                ("verified", models.BooleanField()),
                ("until", models.DateTimeField()),
                (
                    "results",
                    models.PositiveIntegerField(help_text="How many it is worked out from."),
                ),
                (
                    "offered_at",
                    models.DateTimeField(
                        help_text="When workers were last asked for it.", null=True
                    ),
                ),
                ("method", models.PositiveSmallIntegerField(null=True)),
                ("rows", models.JSONField(null=True)),
                ("data", models.BinaryField(default=b"")),
                (
                    "size",
                    models.PositiveIntegerField(default=0, help_text="Of its data, in bytes."),
                ),
                ("sha256", models.CharField(blank=True, max_length=64)),
                (
                    "ladder",
                    models.ForeignKey(
                        db_constraint=False,
                        db_default="open",
                        db_index=False,
                        default="open",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="leaderboard.ladder",
                    ),
                ),
            ],
            options={
                "verbose_name": "cited board",
            },
        ),
    ]
