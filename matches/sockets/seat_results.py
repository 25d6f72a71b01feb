"""What a seat is told when its part in a match is over."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from agents.models import Player
from agents.queries import players_by_id
from leaderboard import recording
from leaderboard.maths.skill import Skill
from leaderboard.models import Ladder, Outcome, Rating
from leaderboard.queries import rating_changes
from matches import queries
from matches.actions import placings
from matches.models import Match, Seat, Status, Visibility

PENDING = "pending"
"""The outcome of a seat that left after being eliminated, until its match ends."""

Change = tuple[float, float]
"""A rating's mu before and after a match."""


@dataclass(frozen=True)
class Opponent:
    seat: int
    player: Player
    mu: float
    role: str


@dataclass(frozen=True)
class SeatResult:
    outcome: str
    reward: float
    reason: str
    mu: float
    change: float
    opponents: list[Opponent]
    final: bool
    """False for a seat that left a match that plays on. Its rating change is then an estimate."""
    rated_as_guest: bool = False
    """Whether the rating is that of the guest who began the match, and not the seat's player's."""


def seat_result(match: Match, number: int) -> SeatResult:
    """Return the result of a seat whose match has finished, or that has left a live match."""
    return seat_results([(match, number)])[0]


def seat_results(asked: list[tuple[Match, int]]) -> list[SeatResult]:
    ids = list({match.pk for match, _ in asked})
    seats, changes = queries.seats_of_each(ids), rating_changes(ids)
    players = players_by_id([seat.player_id for each in seats.values() for seat in each])
    results = []
    for match, number in asked:
        own = seats[match.pk]
        if match.status == Status.FINISHED:
            result = _final_result(match, own, number, _mus(match, own, changes), players)
        else:
            result = _leavers_result(match, own, number)
        results.append(_without_hidden_ratings(match, result))
    return results


def _without_hidden_ratings(match: Match, result: SeatResult) -> SeatResult:
    withheld = match.visibility == Visibility.EMBARGOED
    if withheld and Ladder.objects.filter(pk=match.ladder_id, hides_ratings=True).exists():
        unrated = [replace(opponent, mu=Skill().mu) for opponent in result.opponents]
        return replace(result, mu=Skill().mu, change=0.0, opponents=unrated)
    return result


def _ratings(match: Match, seats: Sequence[Seat]) -> dict[int, Rating]:
    rated = [seat.rated_player_id for seat in seats]
    return recording.current_ratings(match.game, rated, match.ladder_id)


def _mus(
    match: Match, seats: Sequence[Seat], changes: Mapping[tuple[int, int], Change]
) -> list[Change]:
    if (match.pk, 0) in changes:
        return [changes[match.pk, seat.number] for seat in seats]
    ratings = _ratings(match, seats)
    return [(mu := ratings[seat.rated_player_id].mu, mu) for seat in seats]


def _final_result(
    match: Match,
    seats: Sequence[Seat],
    number: int,
    mus: Sequence[Change],
    players: Mapping[int, Player],
) -> SeatResult:
    seat, (before, after) = seats[number], mus[number]
    others = [
        Opponent(other.number, players[other.player_id], mus[other.number][1], other.role)
        for other in seats
        if other is not seat
    ]
    reward, change, as_guest = seat.reward or 0.0, after - before, seat.rated_as_id is not None
    return SeatResult(seat.outcome, reward, match.reason, after, change, others, True, as_guest)


def _leavers_result(match: Match, seats: Sequence[Seat], number: int) -> SeatResult:
    seat, ratings = seats[number], _ratings(match, seats)
    before = after = ratings[seat.rated_player_id].mu
    as_guest = seat.rated_as_id is not None
    if not seat.left:
        reason = f"{seat} was eliminated and has left. It keeps the result that the match gives it."
        return SeatResult(PENDING, 0.0, reason, before, 0.0, [], False)
    if match.rated:
        apart = [copy.copy(each) for each in seats]
        for each in apart:
            each.team = each.number  # The estimate must not depend on secret teams.
        results = placings.results(match, apart, None)
        recording.apply(results, ratings)
        after = results[number].mu
    reason = f"{seat} {seat.get_left_display()}. A house bot has the seat, and the match goes on."
    return SeatResult(
        Outcome.LOSS, placings.LEAVERS_REWARD, reason, after, after - before, [], False, as_guest
    )
