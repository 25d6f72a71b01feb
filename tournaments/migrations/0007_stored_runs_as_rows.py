"""Give stored runs the rows that workers need to go on with them."""

from typing import Any

from django.db import migrations
from django.db.models import F

FIRST_LINEAGE = -(10**12)
TOKEN_LIMIT_UNDER_A_CAP = 4096
LISTS = ("profiles", "fillers", "judges")


def convert_runs(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias  # A backup or a restore migrates a file, not the site.
    for run in apps.get_model("tournaments", "Run").objects.using(alias).iterator():
        _add_contestants(apps, alias, run, run.setting.pop("hosted", {}))
        _hand_matches_to_workers(apps, alias, run)
        run.setting.setdefault("arena_version", "0.1.0")
        for each in (each for key in LISTS for each in run.profile.get(key, ())):
            if each.get("model") and each.get("system_prompt") == "":  # That meant the usual one.
                each["system_prompt"] = None
        if run.status == "running":  # Its command was killed.
            run.status = "incomplete"
        run.save(update_fields=["profile", "setting", "status"])


def _add_contestants(apps: Any, alias: str, run: Any, hosted: dict[str, int]) -> None:
    players, prefix = apps.get_model("agents", "Player").objects.using(alias), f"Run #{run.pk} "
    own = players.filter(kind="variant", name__startswith=prefix)
    models = players.filter(kind="hosted").in_bulk(hosted.values())
    for player in own.filter(first_version=None).order_by("pk"):
        name = player.name.removeprefix(prefix)
        listed = (each for key in LISTS for each in run.profile.get(key, ()))
        if name == "house reference bot" or any(each["name"] == name for each in listed):
            run.contestants.create(
                name=name,
                player=player,
                model=models.get(hosted.get(name)),
                token_limit=None
                if run.profile.get("budget_usd") is None
                else TOKEN_LIMIT_UNDER_A_CAP,
            )
    calls = apps.get_model("agents", "Call").objects.using(alias).filter(player__in=own)
    calls.update(lineage=FIRST_LINEAGE - run.pk)
    calls.filter(seconds=None, error="").update(error="Its command stopped before the answer came.")


def _hand_matches_to_workers(apps: Any, alias: str, run: Any) -> None:
    matches = apps.get_model("matches", "Match").objects.using(alias).filter(fixture__run=run)
    matches.update(run_id=run.pk, turn_seconds=run.profile.get("turn_seconds", 180))
    for match in matches.filter(ended_at=None):
        matches.filter(pk=match.pk).update(
            worker_seats=list(range(len(match.turns))), version=F("version") + 1
        )
        run.fixtures.filter(match=match).update(logged_moves=match.move_count)


class Migration(migrations.Migration):
    dependencies = [("matches", "0016_run_of_a_match"), ("tournaments", "0006_runs_as_rows")]

    operations = [migrations.RunPython(convert_runs, migrations.RunPython.noop)]
