"""What a seat is told when its part in a match is over."""

from dataclasses import dataclass, replace

from agents.models import Player
from agents.queries import players_by_id
from leaderboard import recording
from leaderboard.maths.skill import Skill
from leaderboard.models import Ladder, Outcome
from leaderboard.queries import rating_changes
from matches.actions import placings, saving
from matches.models import Match, Status, Visibility

PENDING = "pending"
"""The outcome of a seat that left after being eliminated, until its match ends."""


@dataclass(frozen=True)
class Opponent:
    seat: int
    player: Player
    mu: float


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
    """The rating is that of the guest who began the match, and not the seat's player's."""


def seat_result(match: Match, number: int) -> SeatResult:
    """For a finished match, or for a seat that has left a live one."""
    result = _rated_result(match, number)
    withheld = match.visibility == Visibility.EMBARGOED
    if withheld and Ladder.objects.filter(pk=match.ladder_id, hides_ratings=True).exists():
        unrated = [replace(opponent, mu=Skill().mu) for opponent in result.opponents]
        return replace(result, mu=Skill().mu, change=0.0, opponents=unrated)
    return result


def _rated_result(match: Match, number: int) -> SeatResult:
    seats = saving.seats_of(match)
    seat, ids = seats[number], [each.player_id for each in seats]
    rated, as_guest = [each.rated_player_id for each in seats], seat.rated_as_id is not None
    ratings = recording.current_ratings(match.game, rated, match.ladder_id)
    mus = [(ratings[player].mu,) * 2 for player in rated]
    if match.status == Status.FINISHED:
        for at, moved in rating_changes(match.pk).items():
            mus[at] = moved
        before, after = mus[number]
        players = players_by_id(ids)
        others = [
            Opponent(other.number, players[other.player_id], mus[other.number][1])
            for other in seats
            if other is not seat
        ]
        reward, change = seat.reward or 0.0, after - before
        return SeatResult(seat.outcome, reward, match.reason, after, change, others, True, as_guest)
    before = after = mus[number][0]
    if not seat.left:
        reason = f"{seat} was eliminated and has left. It keeps the result that the match gives it."
        return SeatResult(PENDING, 0.0, reason, before, 0.0, [], False)
    if match.rated:
        for each in seats:
            each.team = each.number  # The estimate must not depend on secret teams.
        results = placings.results(match, seats, None)
        recording.apply(results, ratings)
        after = results[number].mu
    reason = f"{seat} {seat.get_left_display()}. A house bot has the seat, and the match goes on."
    return SeatResult(
        Outcome.LOSS, placings.LEAVERS_REWARD, reason, after, after - before, [], False, as_guest
    )
