"""Building a run's report from its matches, and keeping the stored one up to date."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import fmean
from typing import Any

from django.db.models import F, Sum
from pydantic import ValidationError

from agents.models import Call
from agents.names import name_key
from matches.models import Move, Status
from tournaments.analysis import breakdown, faults, scores, verdicts
from tournaments.analysis.units import (
    Played,
    count_unfinished,
    counted_units,
    distinct,
    duels,
    whole_units,
)
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.playing.contestants import player_name


def report(
    run: Run, profile: Profile, *, stopped_early: bool = False, live: bool = False
) -> dict[str, Any]:
    """Return the run's results. A `live` report leaves out the units that are being played."""
    units, names = whole_units(run) if live else counted_units(run), profile.names
    found: dict[str, Any] = {"table": _table(run, profile, units)} | _details(run, units)
    found["progress"] = _progress([run], count_unfinished(units))
    if run.kind in (RunKind.RANK, RunKind.LEAGUE):
        found |= verdicts.analyse(
            duels(distinct(units)),
            names,
            profile.bootstrap_samples,
            profile.bootstrap_seed,
            stopped_early=stopped_early,
            sequential=profile.early_stopping,
            zero=_random_bot(profile),
        )
        found |= _about_units(found["verdict"], [units], len(distinct(units)))
    elif run.kind == RunKind.EVALUATE:
        (own,) = (row for row in found["table"] if row["name"] == names[0])
        found |= scores.of_suite(run, units, profile) | _about_the_suite(run, profile)
        found["breakdown"] = _with_own_intervals(found["breakdown"], found)
        found["error_rate"] = own["invalid_moves"] / own["turns"] if own["turns"] else None
    return found


def _random_bot(profile: Profile) -> str | None:
    return next((each.name for each in profile.profiles if each.bot in ("random", "level-0")), None)


def _about_the_suite(run: Run, profile: Profile) -> dict[str, Any]:
    notes = list(run.setting.get("engine_notes", ()))
    if run.setting.get("out_of_money"):
        dealt = run.fixtures.order_by().values("unit").distinct().count()
        whole = sum(map(profile.suite.deals_of, profile.game_ids))
        notes.append(f"Its cap bought {dealt:,} of the suite's {whole:,} deals.")
    return {"kind": profile.suite_kind, "engines": run.setting.get("engines", {}), "notes": notes}


def _with_own_intervals(
    rows: list[dict[str, Any]], found: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """Give the breakdown of positions the intervals of their scores, so that the two agree."""
    own = found["scores"] if found.get("kind") == "positions" else ()
    ends = {
        each["game"].replace("overall", breakdown.ALL): {"low": each["low"], "high": each["high"]}
        for each in own
    }
    return [row | ends.get(row["game"], {}) for row in rows]


def _details(run: Run, units: dict[str, list[Played]]) -> dict[str, Any]:
    """Return the part of a report that later reviews change, and older releases did not store."""
    return {
        "breakdown": breakdown.rows(run, units),
        "invalid_kinds": faults.invalid_kinds(run),
        "crashes": faults.crashes(run),
        "reviewed": _reviewed(run),
        "evaluated": run.variants[0]["name"] if run.kind == RunKind.EVALUATE else None,
    }


def brought_up_to_date(run: Run) -> dict[str, Any]:
    """Return the stored report, with the reviews and the voids that have come since."""
    if run.is_live:
        return dict(run.report)
    before = run.status, run.report
    if run.status == RunStatus.FINISHED and run.fixtures.filter(match__status=Status.VOID).exists():
        run.status = RunStatus.INCOMPLETE
    if run.status != RunStatus.FINISHED and _is_stale(run):
        with suppress(ValidationError):  # One of its games has been removed.
            run.report = run.report | report(run, run.terms)
    if run.report.get("reviewed") != _reviewed(run):
        run.report = run.report | _details(run, counted_units(run))
        run.report["breakdown"] = _with_own_intervals(run.report["breakdown"], run.report)
    if (run.status, run.report) != before:
        unchanged = Run.objects.filter(
            pk=run.pk, seen_at=run.seen_at, status=before[0], due_at=run.due_at
        )
        unchanged.update(status=run.status, report=run.report)
    return dict(run.report)


def _is_stale(run: Run) -> bool:
    """Return whether the stored report leaves matches out, as a killed or old run's does."""
    return bool(
        run.report.get("progress") != _progress([run], count_unfinished(counted_units(run)))
    )


def _progress(runs: Sequence[Run], unfinished: int) -> dict[str, int]:
    """Count the matches. The `unfinished` ones have no result, and count in the scores as lost."""
    return {
        "scheduled": sum(run.fixtures.count() for run in runs),
        "finished": sum(run.played().count() for run in runs),
        "unfinished": unfinished,
    }


def _reviewed(run: Run) -> int:
    return run.fixtures.filter(match__review__method__gt="").count()


def provider_troubles(run: Run, profile: Profile) -> list[str]:
    """Describe what lowered a model's score without being bad play. It may quote a provider."""
    found = []
    for contestant in profile.cast:
        calls = Call.objects.filter(player__key=name_key(player_name(run, contestant.name)))
        noticed = calls.exclude(notice="").exclude(match_id=None).order_by("id")
        for truncated, what in ((True, "were truncated"), (False, "got no answer")):
            if first := noticed.filter(truncated=truncated).first():
                count = noticed.filter(truncated=truncated).count()
                found.append(f"{contestant.name}: {count} of its prompts {what}. {first.notice}")
        answered = calls.exclude(model_version="").values_list("model_version", flat=True)
        versions = sorted(set(answered))
        # An agent's version may have gained a part for its other modules since release 0.2.0.
        versions = [one for one in versions if not any(v.startswith(f"{one}+") for v in versions)]
        if len(versions) > 1:
            found.append(f"{contestant.name} played as several versions: {', '.join(versions)}.")
    return found


def pooled(runs: Sequence[Run], profile: Profile) -> dict[str, Any]:
    """Return the ratings and verdict of several runs taken together.

    Runs that share a seed share their deals, and those fall into one unit.
    """
    names = profile.names
    of_runs = [counted_units(run) for run in runs]
    numbered = {f"{n} {unit}": own[unit] for n, own in enumerate(of_runs) for unit in own}
    kept = distinct(numbered).values()
    everything = [duel for played in kept for duel in duels({played[0][0].unit: played})]
    found = verdicts.analyse(
        everything,
        names,
        profile.bootstrap_samples,
        profile.bootstrap_seed,
        zero=_random_bot(profile),
    )
    is_complete = all(run.status == RunStatus.FINISHED for run in runs)
    found["status"] = RunStatus.FINISHED if is_complete else RunStatus.INCOMPLETE
    found["progress"] = _progress(runs, count_unfinished(numbered))
    return found | _about_units(found["verdict"], of_runs, len(kept))


def _about_units(
    verdict: str, of_runs: Sequence[Mapping[str, list[Played]]], kept: int
) -> dict[str, Any]:
    fixtures = [played[0][0] for units in of_runs for played in units.values()]
    opened = sorted({fixture.game for fixture in fixtures if fixture.opening_moves})
    if repeats := len(fixtures) - kept:
        verdict += (
            f" {repeats} of the {len(fixtures)} units were identical to an earlier one, move for "
            "move, and are not counted again."
        )
    if opened:
        verdict += f" Matches of {', '.join(opened)} began from seeded openings."
    return {"verdict": verdict, "repeated_units": repeats, "seeded_openings": opened}


def _table(run: Run, profile: Profile, units: dict[str, list[Played]]) -> list[dict[str, Any]]:
    played = [each for unit in units.values() for each in unit]
    replies = faults.replies_by_seat(run)
    answered = run.calls.exclude(seconds=None)
    costs = dict(answered.values_list("player__name").annotate(Sum("cost")))
    versions = answered.exclude(model_version="").values_list("player__name", "model_version")
    reported = sorted(versions.distinct())
    rows = []
    for contestant in profile.profiles:
        own = [
            (fixture, rewards[contestant.name])
            for fixture, rewards in played
            if contestant.name in rewards
        ]
        if not own and profile.top_levels and contestant.name != profile.names[0]:
            continue  # It is a level that the suite had no use for.
        made = [
            replies.get((fixture.match_id or 0, seat), {})
            for fixture, _ in own
            for seat, name in enumerate(fixture.lineup)
            if name == contestant.name
        ]
        rows.append(
            {
                "name": contestant.name,
                "matches": len(own),
                "unfinished": sum(not fixture.has_result for fixture, _ in own),
                "score": fmean(reward for _, reward in own) if own else None,
                "turns": sum(each.get("replies", 0) for each in made),
                "invalid_moves": sum(each.get("invalid", 0) for each in made),
                "cost": 0.0 if contestant.bot else costs.get(player_name(run, contestant.name)),
                "model_versions": [
                    version
                    for name, version in reported
                    if name == player_name(run, contestant.name)
                ],
                "summary": _median_ending([each for each in own if each[0].has_result]),
            }
        )
    return sorted(rows, key=lambda row: (row["score"] is None, -(row["score"] or 0), row["name"]))


def _median_ending(own: list[tuple[Fixture, float]]) -> str:
    """Return the summary of how a contestant's median match ended, if its game gives one."""
    if not own:
        return ""
    fixture, _ = sorted(own, key=lambda each: each[1])[len(own) // 2]
    last = Move.objects.get(match__fixture=fixture, number=F("match__move_count"))
    return str(last.views["public"].get("summary", ""))
