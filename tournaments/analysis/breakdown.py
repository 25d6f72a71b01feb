"""Each contestant's points, errors and costs: overall, by game, and by role within a game."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from agents.models import Call
from arena_games.bots.lineups import points
from arena_games.yardstick.scoring import wilson
from matches.models import Move, Seat, SeatReview
from tournaments.analysis import faults
from tournaments.analysis.units import LOST, Played, distinct
from tournaments.models import Run
from tournaments.playing.contestants import players_of

ALL = "all"
_SUMS = ("turns", "invalid_moves", "reviewed_moves", "blunders", "regret", "forfeits")
_AMOUNTS = ("cost", "prompt_tokens", "completion_tokens")

_SeatKey = tuple[int, int]


@dataclass(frozen=True)
class _SeatResult:
    """One seat of one match."""

    unit: str
    game: str
    role: str
    fixture_id: int
    points: float
    totals: Mapping[str, float]
    has_result: bool = True


def rows(run: Run, units: dict[str, list[Played]]) -> list[dict[str, Any]]:
    """Return a row for each contestant, game and role, with the best contestant's first.

    A row for all games or all roles says `all`.
    """
    taken, fresh = _seats_taken(run, units), distinct(units).keys()
    groups: list[list[dict[str, Any]]] = []
    for contestant in run.variants:
        if own := taken.get(contestant["name"]):
            free = {"cost": 0.0} if contestant.get("bot") else {}
            groups.append(
                [
                    {"name": contestant["name"], "game": game, "role": role}
                    | _row(seats, {seat.unit for seat in seats} & fresh)
                    | free
                    for game, role, seats in _scopes(own)
                ]
            )
    groups.sort(key=lambda group: (-group[0]["score"], group[0]["name"]))
    return [row for group in groups for row in group]


def _scopes(own: list[_SeatResult]) -> Iterator[tuple[str, str, list[_SeatResult]]]:
    yield ALL, ALL, own
    for game in sorted({seat.game for seat in own}):
        of_game = [seat for seat in own if seat.game == game]
        yield game, ALL, of_game
        for role in sorted({seat.role for seat in of_game} - {""}):
            yield game, role, [seat for seat in of_game if seat.role == role]


def _row(seats: list[_SeatResult], trials: set[str]) -> dict[str, Any]:
    """Sum up some seats. The interval covers any outcome of the matches that have no result."""
    totals: dict[str, float] = defaultdict(int)
    for seat in seats:
        for name, amount in seat.totals.items():
            totals[name] += amount
    low, _ = wilson(_score(seats, unfinished=0), max(1, len(trials)))
    _, high = wilson(_score(seats, unfinished=1), max(1, len(trials)))
    return (
        {"matches": len({seat.fixture_id for seat in seats})}
        | {"unfinished": len({seat.fixture_id for seat in seats if not seat.has_result})}
        | {"score": _score(seats), "low": low, "high": high}
        | {name: totals.get(name, 0) for name in _SUMS}
        | {name: totals.get(name) for name in _AMOUNTS}
    )


def _score(seats: list[_SeatResult], unfinished: float | None = None) -> float:
    """Return the mean points of these seats.

    Each game weighs the same, and within it each match, however many seats were taken.
    `unfinished`, if given, replaces the points of a match that has no result.
    """
    by_game: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seat in seats:
        won = seat.points if seat.has_result or unfinished is None else unfinished
        by_game[seat.game][seat.fixture_id].append(won)
    return fmean(fmean(map(fmean, matches.values())) for matches in by_game.values())


def _seats_taken(run: Run, units: dict[str, list[Played]]) -> dict[str, list[_SeatResult]]:
    seats: dict[int, list[Seat]] = defaultdict(list)
    for seat in Seat.objects.filter(match__fixture__run=run).order_by("match", "number"):
        seats[seat.match_id].append(seat)
    totals, taken = _totals(run), defaultdict(list)
    for unit, played in units.items():
        for fixture, ranked in played:
            table = seats[fixture.match_id or 0]
            for number, name in enumerate(fixture.lineup):
                if name not in ranked:
                    continue
                role, own, won = "", {}, float(ranked[name] != LOST)
                if table:  # A match that never began has no seats.
                    seat = table[number]
                    role = seat.role or f"Seat {number}" * (len(table) > 1)
                    own = {**totals[seat.match_id, number], "forfeits": int(bool(seat.left))}
                    won = _points(seat, table) if fixture.has_result else won
                if fixture.position is not None:
                    role, won = "", (fixture.assessment or {}).get("share", 0)
                place = unit, fixture.game, role, fixture.pk
                taken[name].append(_SeatResult(*place, won, own, fixture.has_result))
    return taken


def _points(seat: Seat, table: list[Seat]) -> float:
    rewards = [each.reward or 0.0 for each in table]
    team = frozenset(each.number for each in table if each.team == seat.team)
    return max(0.0, rewards[seat.number]) if len(team) == len(table) else points(team, rewards)


def _totals(run: Run) -> dict[_SeatKey, Counter[str]]:
    totals: dict[_SeatKey, Counter[str]] = defaultdict(Counter)
    moves = Move.objects.filter(match__fixture__run=run, by_stand_in=False).exclude(seat=None)
    for place, made in faults.replies_by_seat(run).items():
        totals[place].update(turns=made["replies"], invalid_moves=made["invalid"])
    reviews = SeatReview.objects.filter(seat__match__fixture__run=run)
    for match, seat, judged, blunders, regret in reviews.values_list(
        "seat__match", "seat__number", "moves", "blunders", "regret"
    ):
        totals[match, seat].update(reviewed_moves=judged, blunders=blunders)
        totals[match, seat].update({"regret": regret} if regret else {})
    seated = players_of(run).filter(seats__isnull=False)  # A judge's calls are no seat's.
    calls = Call.objects.filter(player__in=seated).exclude(match_id=None)
    if paid := list(
        calls.exclude(seconds=None).values("match_id", "move_number", "player", *_AMOUNTS)
    ):
        movers = {
            (match, number): seat
            for match, number, seat in moves.values_list("match", "number", "seat")
        }
        own = Seat.objects.filter(match__fixture__run=run).values_list("match", "player", "number")
        first_seats = {(match, player): seat for match, player, seat in own}
        for call in paid:  # One that led to no move goes to its player's first seat.
            match = call["match_id"]
            first = first_seats.get((match, call["player"]), 0)
            seat = movers.get((match, call["move_number"]), first) or 0
            totals[match, seat].update({n: call[n] for n in _AMOUNTS if call[n] is not None})
    return totals
