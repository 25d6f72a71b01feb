"""Make each stored final a run, and leave beside its fixtures only what a final adds to them."""

from typing import Any

from django.db import migrations, models

MOVED = ("round", "game", "seed", "players", "replays", "match")


def make_runs(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    runs = apps.get_model("tournaments", "Run").objects.using(alias)
    phases = apps.get_model("competitions", "Phase").objects.using(alias)
    for phase in phases.filter(fixtures__isnull=False).distinct().order_by("pk"):
        appointments = list(phase.fixtures.order_by("pk"))
        run = runs.create(
            kind="final",
            label=phase.ladder_id,
            status="incomplete",
            profile={
                "games": sorted({each.game for each in appointments}),
                "deals": phase.competition.defined["phases"][phase.index].get("deals", "auto"),
                "profiles": [],
            },
            setting={"arena_version": "0.2.0"},
            created_at=phase.opened_at,
        )
        for each in appointments:
            each.fixture = run.fixtures.create(
                unit=f"{each.game} {each.seed}",
                round=each.round,
                game=each.game,
                seed=each.seed,
                lineup=each.players,
                replays=each.replays,
                match_id=each.match_id,
            )
            each.save(update_fields=["fixture"])
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # No table can be altered while checks wait.


def _fixture(**options: Any) -> Any:
    return models.OneToOneField(
        "tournaments.fixture", models.PROTECT, related_name="appointment", **options
    )


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0003_hosted_entries_stop"),
        ("tournaments", "0008_finals_are_runs"),
    ]

    operations = [
        migrations.RenameModel("Fixture", "Appointment"),
        migrations.AddField("appointment", "fixture", _fixture(null=True)),
        migrations.RunPython(make_runs),
        migrations.AlterField("appointment", "fixture", _fixture()),
        migrations.AlterModelOptions("appointment", {"ordering": ["fixture__round", "id"]}),
        *(migrations.RemoveField("appointment", name) for name in MOVED),
        migrations.AlterField(
            "appointment",
            "phase",
            models.ForeignKey("competitions.phase", models.CASCADE, related_name="appointments"),
        ),
        migrations.AlterField(
            "appointment",
            "entries",
            models.ManyToManyField("competitions.entry", related_name="appointments"),
        ),
    ]
