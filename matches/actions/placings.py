"""Working out each seat's rank and outcome from a game's rewards."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from agents.queries import costs_in_match
from arena_games import catalog
from leaderboard.models import Outcome, Result
from matches import queries
from matches.models import Left, Match, Seat

LEAVERS_REWARD = -1.0
SOLVED = 1.0
"""The reward with which a solo game that has no par counts as won."""


class Placed(NamedTuple):
    """A match with its seats and their results, both in seat order."""

    match: Match
    seats: Sequence[Seat]
    results: Sequence[Result]


def results(match: Match, seats: Sequence[Seat], rewards: Sequence[float] | None) -> list[Result]:
    """Return unsaved results, in seat order. A seat that left ranks last, in a team of its own."""
    earned = {seat.number: rewards[seat.number] if rewards else 0.0 for seat in seats}
    levels = sorted({earned[seat.number] for seat in seats if not seat.left}, reverse=True)
    placed = []
    for seat in seats:
        reward = earned[seat.number]
        if seat.left:
            outcome = Outcome.LOSS
        elif len(seats) == 1:
            outcome = _solo_outcome(match.game, reward)
        elif rewards is None or len(set(rewards)) == 1:
            outcome = Outcome.DRAW
        else:
            outcome = Outcome.WIN if reward == max(rewards) else Outcome.LOSS
        placed.append(
            Result(
                ladder_id=match.ladder_id,
                match_id=match.pk,
                game=match.game,
                ended_at=match.ended_at or timezone.now(),
                player_id=seat.rated_player_id,
                seat=seat.number,
                seats=len(seats),
                role=seat.role,
                team=-1 - seat.number if seat.left else seat.team,
                rank=len(levels) if seat.left else levels.index(reward),
                reward=LEAVERS_REWARD if seat.left else reward,
                outcome=outcome,
                counted=bool(seat.left or rewards),
            )
        )
    return placed


def _solo_outcome(game_id: str, reward: float) -> Outcome:
    game = catalog.games().get(game_id)
    if game is None or game.par is None:
        return Outcome.WIN if reward >= SOLVED else Outcome.LOSS
    if reward == game.par:
        return Outcome.DRAW
    return Outcome.WIN if reward > game.par else Outcome.LOSS


def withhold_unearned_wins(results: Sequence[Result], at_fault: int | None) -> None:
    """Turn the others' wins into uncounted draws if one seat's invalid moves left them level.

    This applies with three or more sides. The others have not beaten each other, so only the
    offender's rating changes, as if it had left.
    """
    others = [each for each in results if each.seat != at_fault and each.outcome == Outcome.WIN]
    if len({each.team for each in others}) > 1:
        for result in others:
            result.outcome, result.counted = Outcome.DRAW, False


def count_only_losses(results: Sequence[Result], relieved: Sequence[int]) -> None:
    """After a bot took over a model's seat, count only the other seats' losses.

    The model is not rated, and nobody gains from beating the bot.
    """
    for result in results:
        result.counted &= result.seat not in relieved and result.outcome == Outcome.LOSS


def excuse_partners_of_bots(match: Match, seats: Sequence[Seat], results: Sequence[Result]) -> bool:
    """Leave unrated the teammates of a seat for which a bot has moved. Returns whether any were.

    Their wins go as well as their losses, or a rating would rise with each partner that left.
    """
    if not any(seat.stand_in_id for seat in seats):
        return False
    played_for = set(match.moves.filter(by_stand_in=True).values_list("seat", flat=True))
    teams = {seat.team for seat in seats if seat.stand_in_id and seat.number in played_for}
    partners = [
        seat for seat in seats if seat.team in teams and not (seat.left or seat.stand_in_id)
    ]
    for seat in partners:
        results[seat.number].counted = False
    return bool(partners)


def add_statistics(match: Match, seats: Sequence[Seat], results: Sequence[Result]) -> None:
    add_statistics_together([Placed(match, seats, results)])


def add_statistics_together(placed: Sequence[Placed]) -> None:
    """Add each seat's moves, errors, time and cost. A stand-in's moves are not the seat's."""
    results = {each.match.pk: each.results for each in placed}
    for match_id, seat, moves, invalid, fatal, seconds in queries.move_statistics(list(results)):
        result = results[match_id][seat]
        result.moves, result.invalid_moves = moves, invalid
        result.at_fault, result.seconds = fatal > 0, seconds
    for each in placed:
        _add_faults_and_costs(*each)


def _add_faults_and_costs(match: Match, seats: Sequence[Seat], results: Sequence[Result]) -> None:
    costs = costs_in_match(match.pk) if match.worker_seats else {}
    for seat, result in zip(seats, results, strict=True):
        result.at_fault |= bool(seat.left)
        if seat.left == Left.INVALID:  # The move that forfeited the seat is not stored.
            result.moves, result.invalid_moves = result.moves + 1, result.invalid_moves + 1
        result.cost = costs.get(seat.player_id)
    for result in results:
        result.witnessed = any(other.at_fault for other in results if other is not result)
