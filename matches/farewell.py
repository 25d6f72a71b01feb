"""What a seat is told when its part in a match is over."""

from dataclasses import dataclass

from agents.models import Player
from leaderboard import recording
from leaderboard.models import Outcome, Result
from matches import placings
from matches.models import Match, Status


@dataclass(frozen=True)
class Opponent:
    seat: int
    player: Player
    mu: float


@dataclass(frozen=True)
class Farewell:
    outcome: str
    reward: float
    reason: str
    mu: float
    change: float
    opponents: list[Opponent]
    final: bool
    """False for a seat that left a match that plays on. Its rating change is then an estimate."""


def farewell(match: Match, number: int) -> Farewell:
    """For a finished match, or for a seat that has left a live one."""
    seats = list(match.seats.select_related("player"))
    seat = seats[number]
    ratings = recording.current_ratings(match.game, (each.player_id for each in seats))
    mus = [(ratings[each.player_id].mu,) * 2 for each in seats]
    if match.status == Status.FINISHED:
        for result in Result.objects.filter(match_id=match.pk):
            mus[result.seat] = result.mu_before, result.mu
        before, after = mus[number]
        others = [
            Opponent(other.number, other.player, mus[other.number][1])
            for other in seats
            if other is not seat
        ]
        return Farewell(
            seat.outcome, seat.reward or 0.0, match.reason, after, after - before, others, True
        )
    before = after = mus[number][0]
    if match.rated:
        for each in seats:
            each.team = each.number  # The estimate must not depend on secret teams.
        results = placings.results(match, seats, None)
        recording.apply(results, ratings)
        after = results[number].mu
    reason = f"{seat} {seat.get_left_display()}. A house bot has the seat, and the match goes on."
    return Farewell(Outcome.LOSS, placings.LEAVERS_REWARD, reason, after, after - before, [], False)
