import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0013_answer_format_and_headers"),
        ("matches", "0016_run_of_a_match"),
        ("tournaments", "0005_public_prompts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Contestant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="As in the run's profile.", max_length=100)),
                (
                    "token_limit",
                    models.PositiveIntegerField(
                        help_text="Where its settings give none.", null=True
                    ),
                ),
                ("needs_trial", models.BooleanField(default=False)),
                ("failed_turns", models.PositiveIntegerField(default=0, help_text="In a row.")),
                (
                    "unanswered",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Its prompts so far. Empty once one has had an answer.",
                        null=True,
                    ),
                ),
                (
                    "given_up",
                    models.BooleanField(
                        default=False, help_text="It plays no more until a resumption."
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("machine", models.CharField(help_text="Its host name.", max_length=255)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="fixture",
            name="failures",
            field=models.PositiveSmallIntegerField(
                db_default=0,
                default=0,
                help_text="How often its match was parked because a turn failed.",
            ),
        ),
        migrations.AddField(
            model_name="fixture",
            name="logged_moves",
            field=models.PositiveIntegerField(
                help_text="Those that have their events. Empty unless its match is under way.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="fixture",
            name="replays",
            field=models.PositiveSmallIntegerField(
                db_default=0, default=0, help_text="How often its match was void."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="due_at",
            field=models.DateTimeField(
                help_text="When to advance it. Empty if it is at rest.", null=True
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="host",
            field=models.CharField(
                db_default="",
                default="",
                help_text="The command whose own worker plays it. Empty if the site's workers do.",
                max_length=32,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="leased_until",
            field=models.DateTimeField(help_text="Set while a worker advances it.", null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="owner",
            field=models.ForeignKey(
                help_text="Empty for a run that a command made.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="problems",
            field=models.JSONField(
                db_default={},
                default=dict,
                help_text="What has gone wrong since it was last started.",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="report_due",
            field=models.DateTimeField(help_text="When to work its report out again.", null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="suite",
            field=models.CharField(
                db_default="",
                default="",
                help_text="The standard suite, if it plays all of that on deals that nobody knew.",
                max_length=50,
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="seen_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now, help_text="When that command last was."
            ),
        ),
        migrations.AddIndex(
            model_name="fixture",
            index=models.Index(
                condition=models.Q(("logged_moves__isnull", False)),
                fields=["run"],
                name="under_way",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="runs_due"
            ),
        ),
        migrations.AddField(
            model_name="contestant",
            name="model",
            field=models.ForeignKey(
                help_text="The stored model that it is, and whose key it uses.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="contestants",
                to="agents.player",
            ),
        ),
        migrations.AddField(
            model_name="contestant",
            name="player",
            field=models.ForeignKey(
                help_text="Who takes its seats: a remote model itself, or else a player of this run alone.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="agents.player",
            ),
        ),
        migrations.AddField(
            model_name="contestant",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="contestants",
                to="tournaments.run",
            ),
        ),
        migrations.AddConstraint(
            model_name="contestant",
            constraint=models.UniqueConstraint(
                fields=("run", "name"), name="one_contestant_a_name"
            ),
        ),
    ]
