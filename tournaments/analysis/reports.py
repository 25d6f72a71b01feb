"""What a run's finished matches say."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from django.db.models import Count, F, Q, Sum

from agents.models import Call
from agents.names import name_key
from arena_games import catalog
from leaderboard.maths.skill import Z_95
from matches.models import Move, Seat, Status
from tournaments.analysis import verdicts
from tournaments.analysis.verdicts import Duel
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run, RunKind
from tournaments.runner.contestants import player_name, players_of

Played = tuple[Fixture, dict[str, float]]
"""A finished fixture, and each variant's reward in it."""


def whole_units(run: Run) -> dict[str, list[Played]]:
    """A unit with an unfinished match is left out, so that no provider's failure is a loss."""
    finished = Seat.objects.filter(match__fixture__run=run, match__status=Status.FINISHED)
    rewards = {
        (m, seat): reward for m, seat, reward in finished.values_list("match", "number", "reward")
    }
    units: dict[str, list[Played]] = defaultdict(list)
    for fixture in run.fixtures.select_related("match"):
        seats = [
            (name, rewards.get((fixture.match_id or 0, n))) for n, name in enumerate(fixture.lineup)
        ]
        units[fixture.unit].append((fixture, {n: r for n, r in seats if n and r is not None}))
    return {unit: played for unit, played in units.items() if all(scores for _, scores in played)}


def distinct(units: Mapping[str, list[Played]]) -> dict[str, list[Played]]:
    """The first of each set of units in which a game without chance went exactly alike.

    A repeat of such a unit is no new evidence: players at temperature 0 could do nothing else.
    """
    first: dict[object, str] = {}
    for unit, played in units.items():
        game = catalog.games().get(played[0][0].game)
        matches = frozenset(
            (str(each.lineup), each.match and each.match.digest) for each, _ in played
        )
        first.setdefault(unit if game is None or game.chance else (game.id, matches), unit)
    return {unit: units[unit] for unit in first.values()}


def duels(units: dict[str, list[Played]]) -> list[Duel]:
    """Variants that share a match are compared in it, and others across their unit's matches."""
    found = []
    for unit, played in units.items():
        tables = [scores for _, scores in played]
        if len(tables[0]) == 1:
            tables = [{name: reward for scores in tables for name, reward in scores.items()}]
        for scores in tables:
            for (one, own), (other, theirs) in combinations(scores.items(), 2):
                found.append(Duel(unit, one, other, (1 + (own > theirs) - (own < theirs)) / 2))
    return found


def report(run: Run, profile: Profile, *, stopped_early: bool = False) -> dict[str, Any]:
    units, names = whole_units(run), [contestant.name for contestant in profile.profiles]
    found: dict[str, Any] = {"table": _table(run, profile, units)}
    if run.kind == RunKind.RANK:
        found |= verdicts.analyse(
            duels(distinct(units)),
            names,
            profile.bootstrap_samples,
            profile.bootstrap_seed,
            stopped_early=stopped_early,
            sequential=profile.early_stopping,
        )
        found |= _about_units(found["verdict"], [units], len(distinct(units)))
    elif run.kind == RunKind.EVALUATE:
        (own,) = (row for row in found["table"] if row["name"] == names[0])
        found["scores"] = _scores(units, names[0])
        found["error_rate"] = own["invalid_moves"] / own["turns"] if own["turns"] else None
    return found


def provider_troubles(run: Run, profile: Profile) -> list[str]:
    """What lowered a model's score without being bad play. It may quote a provider."""
    found = []
    for contestant in profile.profiles:
        calls = Call.objects.filter(player__key=name_key(player_name(run, contestant.name)))
        noticed = calls.exclude(notice="").exclude(match_id=None).order_by("id")
        for truncated, what in ((True, "were truncated"), (False, "got no answer")):
            if first := noticed.filter(truncated=truncated).first():
                count = noticed.filter(truncated=truncated).count()
                found.append(f"{contestant.name}: {count} of its prompts {what}. {first.notice}")
    return found


def pooled(runs: Sequence[Run], profile: Profile) -> dict[str, Any]:
    """Runs that share a seed share their deals, and those fall into one unit."""
    names = [contestant.name for contestant in profile.profiles]
    of_runs = [whole_units(run) for run in runs]
    numbered = {f"{n} {unit}": own[unit] for n, own in enumerate(of_runs) for unit in own}
    kept = distinct(numbered).values()
    everything = [duel for played in kept for duel in duels({played[0][0].unit: played})]
    found = verdicts.analyse(everything, names, profile.bootstrap_samples, profile.bootstrap_seed)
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
    moves = Move.objects.filter(match__fixture__run=run).exclude(seat=None).order_by()
    moves = moves.filter(by_stand_in=False)
    counts = moves.values_list("match", "seat").annotate(
        Count("id"), bad=Count("id", filter=~Q(invalid=""))
    )
    turns = {(match, seat): (made, bad) for match, seat, made, bad in counts}
    answered = Call.objects.filter(player__in=players_of(run)).exclude(seconds=None)
    costs = dict(answered.values_list("player__name").annotate(Sum("cost")))
    versions = answered.exclude(model_version="").values_list("player__name", "model_version")
    reported = sorted(versions.distinct())
    rows = []
    for contestant in profile.profiles:
        own = [
            (fixture, scores[contestant.name])
            for fixture, scores in played
            if contestant.name in scores
        ]
        made = [
            turns.get((f.match_id or 0, f.lineup.index(contestant.name)), (0, 0)) for f, _ in own
        ]
        rows.append(
            {
                "name": contestant.name,
                "matches": len(own),
                "score": fmean(reward for _, reward in own) if own else None,
                "turns": sum(count for count, _ in made),
                "invalid_moves": sum(bad for _, bad in made),
                "cost": 0.0 if contestant.bot else costs.get(player_name(run, contestant.name)),
                "model_versions": [
                    version
                    for name, version in reported
                    if name == player_name(run, contestant.name)
                ],
                "summary": _median_ending(own),
            }
        )
    return sorted(rows, key=lambda row: (row["score"] is None, -(row["score"] or 0), row["name"]))


def _median_ending(own: list[tuple[Fixture, float]]) -> str:
    """How its middle match ended, in a game whose view sums that up."""
    if not own:
        return ""
    fixture, _ = sorted(own, key=lambda each: each[1])[len(own) // 2]
    last = Move.objects.get(match__fixture=fixture, number=F("match__move_count"))
    return str(last.views["public"].get("summary", ""))


def _scores(units: dict[str, list[Played]], name: str) -> list[dict[str, Any]]:
    pairs: dict[str, list[float]] = defaultdict(list)
    for unit, played in units.items():
        own = [d.score if d.first == name else 1 - d.score for d in duels({unit: played})]
        pairs[played[0][0].game].append(fmean(own))
    trials = Counter(played[0][0].game for played in distinct(units).values())
    rows = [
        _wilson(game, fmean(scores), trials[game], len(scores))
        for game, scores in sorted(pairs.items())
    ]
    if rows:
        overall = fmean(row["score"] for row in rows)
        rows.append(_wilson("overall", overall, trials.total(), len(units)))
    return rows


def _wilson(game: str, score: float, trials: int, pairs: int) -> dict[str, Any]:
    """Wilson (1927). A trial is a seat-swapped pair that repeats no other. Draws add caution."""
    spread = Z_95**2 / trials
    centre = (score + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * score * (1 - score) + spread**2 / 4) / (1 + spread)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    row = {"game": game, "score": score, "low": low, "high": high}
    return row | {"matches": 2 * pairs, "repeated_pairs": pairs - trials}
