"""Open a release's runs and its final, and play them to the end. Run it as `arena shell -c`.

One process does it all, because starting one for each command would take most of the time.
"""

import io
import json
import os
from contextlib import suppress

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client
from django.utils import timezone

from agents.models import Player
from arena_site.management.run_command import prepare
from competitions.models import Appointment, Competition
from matches.models import Match
from tests.harness.cups import Cup
from tournaments.analysis import reports
from tournaments.models import Fixture, Run
from tournaments.scheduling import schedules

OF_A_FIXTURE = ("id", "run_id", "unit", "round", "game", "seed", "lineup", "match_id")


def look(run):
    return {
        "status": run.status,
        "cost": run.cost,
        "stored": reports.brought_up_to_date(run),
        "of_whole_units": reports.report(run, run.terms, live=True),
    }


def resume(run, *options):
    with suppress(CommandError):  # It ended incomplete, which its status shows.
        call_command(run.kind, "--resume", run.pk, "--yes", *options, stdout=io.StringIO())
    run.refresh_from_db()
    return {"status": run.status, "cost": run.cost, "unplayed": run.unplayed().count()}


def schedule_of(fixtures):
    return [[each.unit, each.round, each.seed, each.lineup] for each in fixtures]


def final_fixtures():
    return [
        {
            **{key: getattr(each, key) for key in ("id", "track", "division", "missed")},
            **{key: getattr(each.fixture, key) for key in ("round", "game", "seed", "replays")},
            "match_id": each.fixture.match_id,
            "players": each.fixture.lineup,
            "entries": sorted(each.entries.values_list("pk", flat=True)),
            "due_at": f"{each.due_at:%Y-%m-%d %H:%M:%S.%f}",
        }
        for each in Appointment.objects.order_by("id")
    ]


def play_the_final():
    """The entry that has missed a call misses its second. Then the rest is played."""
    cup, client = Cup.stored_as("cup"), Client()
    cup.tick()
    seen = {"standings": cup.standings(client), "page": client.get(f"{cup.url}schedule/").text}
    late = Appointment.objects.exclude(missed=[]).get()
    cup.queue(*Player.objects.filter(pk__in=late.fixture.lineup).exclude(pk__in=late.missed))
    cup.phase.matches().update(ended_at=F("ended_at") - cup.phase.window)
    Appointment.objects.filter(pk=late.pk).update(due_at=timezone.now())
    cup.tick()
    forfeit = Match.objects.get(fixture__appointment=late)
    seen["forfeited"] = list(forfeit.seats.filter(left="no_show").values_list("player", flat=True))
    for fixture in Appointment.objects.unplayed().fixtures():
        cup.beat(*Player.objects.filter(pk__in=fixture.lineup))
    cup.tick()
    return seen | {
        "state": cup.phase.state,
        "played": cup.phase.matches().filter(status="finished").count(),
    }


def main():
    settings.ALLOWED_HOSTS = ["testserver"]
    prepare()
    runs = Run.objects.in_bulk()
    seen = {
        "runs": {pk: look(run) for pk, run in runs.items()},
        "fixtures": list(Fixture.objects.filter(run__in=runs).values(*OF_A_FIXTURE)),
        "schedule": schedule_of(runs[1].fixtures.all()),
        "scheduled_today": schedule_of(schedules.fixtures(runs[1].kind, runs[1].terms)),
        "final_fixtures": final_fixtures(),
        "under_its_cap": resume(runs[2]),
        "resumed": {
            pk: resume(run, "--budget-usd", 100) for pk, run in runs.items() if run.unplayed()
        },
        "matches": dict(Fixture.objects.filter(run__in=runs).values_list("id", "match")),
        "final": Competition.objects.exists() and play_the_final(),
    }
    print(json.dumps(seen), flush=True)
    os._exit(0)  # Python would wait for the embedded worker's threads.
