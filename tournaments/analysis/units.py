"""A run's matches, in the units that share a deal, and the duels that those hold."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

from arena_games import catalog
from arena_games.steps import JUDGE
from matches.models import Seat, Status
from tournaments.analysis.verdicts import Duel
from tournaments.models import Fixture, Run, RunKind

Played = tuple[Fixture, dict[str, float]]
"""A fixture, and each contestant's reward in it: the mean, if it took several seats."""
Units = dict[str, list[Played]]

WON, LOST = 1.0, -1.0


def whole_units(run: Run) -> Units:
    """Return the units whose matches all have results. It suits a run that is being played."""
    units = _all_units(run).items()
    return {unit: played for unit, played in units if all(rewards for _, rewards in played)}


def counted_units(run: Run) -> Units:
    """Return every unit that was begun. A match with no result is lost by whoever held it up.

    Leaving it out would reward a contestant that fails only when it is losing. One that has no
    result at all has no score to raise, so its matches are left out.
    """
    units = _all_units(run)
    scored = {name for played in units.values() for _, rewards in played for name in rewards}
    ranked, counted = [contestant["name"] for contestant in run.variants], {}
    suspects = _suspects(run)
    for unit, played in units.items():
        on_turn = {_on_turn(fixture) for fixture, _ in played}
        kept = []
        for fixture, rewards in played:
            present = {name for name in ranked if name in fixture.lineup}
            accused = present & suspects
            losers = accused & {_on_turn(fixture)} or accused & on_turn or accused or present
            if rewards or losers & scored:
                forfeit = {name: LOST if name in losers else WON for name in sorted(present)}
                kept.append((fixture, rewards or forfeit))
        if any(fixture.match for fixture, _ in kept):
            counted[unit] = kept
    return counted


def at_best(units: Units, name: str) -> Units:
    """Return the units as they would be if this contestant won each match that has no result."""
    return {
        unit: [
            (fixture, rewards)
            if fixture.has_result or name not in rewards
            else (fixture, dict.fromkeys(rewards, LOST) | {name: WON})
            for fixture, rewards in played
        ]
        for unit, played in units.items()
    }


def count_unfinished(units: Mapping[str, list[Played]]) -> int:
    return sum(not fixture.has_result for played in units.values() for fixture, _ in played)


def _all_units(run: Run) -> Units:
    """Return every fixture by its unit. One that has no result has no rewards."""
    finished = Seat.objects.filter(match__fixture__run=run, match__status=Status.FINISHED)
    columns = finished.values_list("match", "number", "reward", "left")
    seats = {(match, seat): (reward or 0.0, left) for match, seat, reward, left in columns}
    units: Units = defaultdict(list)
    ranked = {contestant["name"] for contestant in run.variants}
    for fixture in run.fixtures.select_related("match"):
        earned = defaultdict(list)
        for seat, name in enumerate(fixture.lineup):
            if name in ranked and (result := seats.get((fixture.match_id or 0, seat))):
                earned[name].append(result)
        # A crash costs a whole team the match, or it would cost less than playing on and losing.
        rewards = {
            name: LOST if any(left for _, left in own) else fmean(reward for reward, _ in own)
            for name, own in earned.items()
        }
        units[fixture.unit].append((fixture, rewards))
    return units


def _suspects(run: Run) -> set[str]:
    """Return the contestants that can be blamed for a match with no result."""
    if run.kind == RunKind.EVALUATE:
        return {run.variants[0]["name"]}
    return {contestant["name"] for contestant in run.variants if not contestant.get("bot")}


def _on_turn(fixture: Fixture) -> str | None:
    seat = fixture.match.to_move if fixture.match else None
    return None if seat is None or seat == JUDGE else str(fixture.lineup[seat])


def distinct(units: Mapping[str, list[Played]]) -> dict[str, list[Played]]:
    """Drop each unit of a game without chance that repeats an earlier one move for move.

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
    """Return the duels between contestants in these units.

    Contestants that share a match are compared in it. Those that play apart are compared with
    whoever had the same seat.
    """
    found = []
    for unit, played in units.items():
        tables = [[each] for each in played]
        if len(played[0][1]) == 1:
            by_seat: dict[int, list[Played]] = defaultdict(list)
            for fixture, scores in played:
                by_seat[fixture.lineup.index(*scores)].append((fixture, scores))
            tables = list(by_seat.values())
        for table in tables:
            rewards = {name: own for _, scores in table for name, own in scores.items()}
            unsure = {name for each, scores in table for name in scores if not each.has_result}
            for (one, own), (other, theirs) in combinations(rewards.items(), 2):
                score = (1 + (own > theirs) - (own < theirs)) / 2
                found.append(Duel(unit, one, other, score, unsure.isdisjoint({one, other})))
    return found
