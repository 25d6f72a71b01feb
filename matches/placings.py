"""From a game's rewards to each seat's rank and outcome."""

from collections.abc import Sequence

from django.db.models import Count, Q, Sum
from django.utils import timezone

from agents.models import Call
from leaderboard.models import Outcome, Result
from matches.models import Match, Seat

LEAVERS_REWARD = -1.0
SOLVED = 1.0
"""The reward with which a solo game counts as won."""


def results(match: Match, seats: Sequence[Seat], rewards: Sequence[float] | None) -> list[Result]:
    """Unsaved results, in seat order. A seat that left ranks last, in a team of its own."""
    earned = {seat.number: rewards[seat.number] if rewards else 0.0 for seat in seats}
    levels = sorted({earned[seat.number] for seat in seats if not seat.left}, reverse=True)
    placed = []
    for seat in seats:
        reward = earned[seat.number]
        if seat.left:
            outcome = Outcome.LOSS
        elif len(seats) == 1:
            outcome = Outcome.WIN if reward >= SOLVED else Outcome.LOSS
        elif rewards is None or len(set(rewards)) == 1:
            outcome = Outcome.DRAW
        else:
            outcome = Outcome.WIN if reward == max(rewards) else Outcome.LOSS
        placed.append(
            Result(
                match_id=match.pk,
                game=match.game,
                ended_at=match.ended_at or timezone.now(),
                player_id=seat.player_id,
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


def note_conduct(match: Match, seats: Sequence[Seat], results: Sequence[Result]) -> None:
    """Add each seat's moves, errors, time and cost. A stand-in's moves are not the seat's."""
    own = match.moves.exclude(seat=None).filter(by_stand_in=False).order_by()
    for row in own.values("seat").annotate(
        moves=Count("id"),
        invalid_moves=Count("id", filter=~Q(invalid="")),
        fatal_moves=Count("id", filter=Q(fatal=True)),
        total_seconds=Sum("seconds"),
    ):
        result = results[row["seat"] or 0]
        result.moves, result.invalid_moves = row["moves"], row["invalid_moves"]
        result.at_fault, result.seconds = row["fatal_moves"] > 0, row["total_seconds"]
    calls = Call.objects.filter(match_id=match.pk).values_list("player").annotate(Sum("cost"))
    costs = dict(calls) if match.worker_seats else {}
    for seat, result in zip(seats, results, strict=True):
        result.at_fault |= bool(seat.left)
        result.cost = costs.get(seat.player_id)
    for result in results:
        result.witnessed = any(other.at_fault for other in results if other is not result)
