"""The one score of a suite, and each game's part in it, from a run's stored matches."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from arena_games.yardstick import scoring
from arena_games.yardstick.scoring import Record
from matches.models import Seat
from tournaments.analysis import faults
from tournaments.analysis.units import WON, Units, at_best, count_unfinished, distinct
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run

Conduct = Mapping[tuple[int, int], Mapping[str, int]]
"""Counts of `replies`, `invalid` replies and forfeits (`fatal`), by match and seat."""


def of_suite(run: Run, units: Units, profile: Profile) -> dict[str, Any]:
    """Return a suite's scores.

    Matches with no result count as lost. Each interval then reaches as high as if they had been
    won, and the score's `at_most` is the value that it would then have.
    """
    rated = run.setting.get("rated", False)
    found = _scored(units, profile, rated=rated)
    if found["score"] and count_unfinished(units):
        best = _scored(at_best(units, profile.names[0]), profile, rated=rated)
        found["score"] |= {"high": best["score"]["high"], "at_most": best["score"]["value"]}
        for key in ("scores", "game_ratings", "skill_ratings"):
            for row, at_most in zip(found.get(key, ()), best.get(key, ()), strict=True):
                row["high"] = at_most["high"]
    finished = {unit: [each for each in own if each[0].has_result] for unit, own in units.items()}
    return found | scoring.of_play(records_of(finished, profile, _conduct(run)))


def records_of(units: Units, profile: Profile, conduct: Conduct | None = None) -> list[Record]:
    """Return the matches as records for scoring, except those that wait to be assessed."""
    name, records = profile.names[0], []
    for unit, played in units.items():
        for fixture, rewards in played:
            opponent = next((each for each in rewards if each != name), None)
            if fixture.has_result and fixture.assessment is None and opponent is None:
                continue
            if opponent is None:
                points = float(rewards[name] == WON and not fixture.has_result)
            else:
                lead = rewards[name] - rewards[opponent]
                points = (1 + (lead > 0) - (lead < 0)) / 2
            own = _own_conduct(fixture, name, conduct or {})
            records.append(
                Record(
                    game=fixture.game,
                    deal=unit,
                    opponent=(profile.named(opponent).bot or opponent) if opponent else "",
                    points=points,
                    replies=own["replies"],
                    invalid=own["invalid"],
                    forfeited=bool(own["fatal" if fixture.position is None else "invalid"]),
                    assessment=(fixture.assessment or {}) if fixture.has_result else {},
                    match_id=fixture.match_id,
                )
            )
    return records


def _own_conduct(fixture: Fixture, name: str, conduct: Conduct) -> Counter[str]:
    total = Counter[str]()
    for seat in (seat for seat, each in enumerate(fixture.lineup) if each == name):
        total.update(conduct.get((fixture.match_id or 0, seat), {}))
    return total


def _conduct(run: Run) -> Conduct:
    found = faults.replies_by_seat(run)
    left = Seat.objects.filter(match__fixture__run=run).exclude(left="")
    for place in left.values_list("match", "number"):
        found[place] = found.get(place, {}) | {"fatal": 1}
    return found


def _scored(units: Units, profile: Profile, *, rated: bool) -> dict[str, Any]:
    records, scored = records_of(units, profile), profile.suite.scored_games
    if not any(each.game in scored for each in records):
        return {"scores": [], "score": None}
    if profile.suite_kind == "positions":
        return scoring.of_positions(records)
    met = {name for played in units.values() for _, rewards in played for name in rewards}
    opponents = ", ".join(name for name in profile.names[1:] if name in met)
    shares = scoring.of_shares(records, opponents, units.keys() - distinct(units).keys())
    return shares | scoring.of_ratings(profile.suite, records) if rated else shares
