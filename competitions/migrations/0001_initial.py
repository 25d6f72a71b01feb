import datetime

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0006_competition_entries"),
        ("leaderboard", "0006_managed_ladders"),
        ("matches", "0008_embargo"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Competition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(editable=False, unique=True)),
                ("defined", models.JSONField(editable=False)),
                (
                    "listed",
                    models.BooleanField(
                        default=True, help_text="Off leaves it out of /competitions/."
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("released_at", models.DateTimeField(editable=False, null=True)),
                (
                    "upkeep_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "organisers",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Act",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by", models.CharField(max_length=150)),
                ("what", models.TextField()),
                ("reason", models.TextField(blank=True)),
                ("is_notice", models.BooleanField(default=False)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="acts",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("games", models.JSONField(default=list, help_text="What it last queued for.")),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("disqualified", models.BooleanField(default=False)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="agents.player",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Phase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("index", models.PositiveSmallIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "not yet open"),
                            ("open", "open"),
                            ("closing", "finishing its last matches"),
                            ("closed", "closed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "called",
                    models.BooleanField(
                        default=False, help_text="It opens now, whatever its date."
                    ),
                ),
                (
                    "obstacle",
                    models.TextField(
                        blank=True, help_text="Why it could not open when it was due."
                    ),
                ),
                ("opened_at", models.DateTimeField(null=True)),
                (
                    "closed_at",
                    models.DateTimeField(help_text="From when it started no match.", null=True),
                ),
                (
                    "after_match",
                    models.BigIntegerField(default=0, help_text="Its matches have higher ids."),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Raised by each recorded ruling."
                    ),
                ),
                (
                    "window",
                    models.DurationField(
                        default=datetime.timedelta, help_text="For each round of a final."
                    ),
                ),
                (
                    "checked_at",
                    models.DateTimeField(
                        help_text="When its deadlines were last checked.", null=True
                    ),
                ),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="phases",
                        to="competitions.competition",
                    ),
                ),
                (
                    "ladder",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="leaderboard.ladder",
                    ),
                ),
            ],
            options={
                "ordering": ["index"],
            },
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("track", models.CharField(max_length=100)),
                ("division", models.CharField(blank=True, max_length=100)),
                ("round", models.PositiveIntegerField()),
                ("game", models.CharField(max_length=100)),
                ("seed", models.BigIntegerField()),
                ("players", models.JSONField(help_text="Their ids, in seat order.")),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="An entry that is away at this time misses a call."
                    ),
                ),
                (
                    "missed",
                    models.JSONField(
                        default=list, help_text="The players that have missed a call."
                    ),
                ),
                ("replays", models.PositiveSmallIntegerField(default=0)),
                (
                    "cancelled",
                    models.CharField(blank=True, help_text="Why it is not played.", max_length=200),
                ),
                (
                    "entries",
                    models.ManyToManyField(related_name="fixtures", to="competitions.entry"),
                ),
                (
                    "match",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="matches.match",
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fixtures",
                        to="competitions.phase",
                    ),
                ),
            ],
            options={
                "ordering": ["round", "id"],
            },
        ),
        migrations.CreateModel(
            name="Standings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("track", models.CharField(max_length=100)),
                ("fingerprint", models.CharField(max_length=100)),
                ("rows", models.JSONField()),
                ("data", models.BinaryField()),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="competitions.phase",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "standings",
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("name_key", models.TextField()),
                ("division", models.CharField(blank=True, max_length=100)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "awaiting approval"),
                            ("approved", "approved"),
                            ("declined", "declined"),
                            ("disqualified", "disqualified"),
                        ],
                        default="pending",
                        max_length=12,
                    ),
                ),
                ("key_hash", models.CharField(max_length=64, unique=True)),
                (
                    "nominees",
                    models.JSONField(default=dict, help_text="Its player for the final, by track."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["name_key"],
            },
        ),
        migrations.CreateModel(
            name="ReplacedKey",
            fields=[
                ("key_hash", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="competitions.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("accepted", models.BooleanField(default=False)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="competitions.competition",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="competitions.team",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="entry",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="competitions.team",
            ),
        ),
        migrations.AddConstraint(
            model_name="phase",
            constraint=models.UniqueConstraint(fields=("competition", "index"), name="one_phase"),
        ),
        migrations.AddConstraint(
            model_name="standings",
            constraint=models.UniqueConstraint(fields=("phase", "track"), name="one_table"),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(
                fields=("competition", "name_key"), name="one_team_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("team", "user"), name="one_invitation"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("accepted", True)),
                fields=("competition", "user"),
                name="one_team_a_person",
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("team", "player"), name="entered_once"),
        ),
    ]
