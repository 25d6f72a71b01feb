"""The ways in which a match ends. Those that take a `Match` need its row locked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from agents.house import stand_in_for
from arena_games.referee.pool import GameBrokenError, referees
from arena_lib import sql
from leaderboard import rebuilding, recording
from matches import queries
from matches.actions import placings, saving
from matches.models import NO_OUTCOME, Left, Match, Move, Seat, Status
from matches.processes.hub import Update

GAME_FAILED = "The game itself failed. The admins have been told."


def leave(seat: Seat) -> None:
    """Resign the seat. If the game has already eliminated it, it leaves without forfeiting."""
    eliminated = is_eliminated(seat)  # Safe outside the lock: an elimination is permanent.
    with saving.locked(seat.match_id) as match:
        if not eliminated:
            forfeit(match, seat.number, Left.RESIGNED)
        elif not match.ended:
            match.worker_seats = sorted({*match.worker_seats, seat.number})
            saving.save_change(match)


def is_eliminated(seat: Seat) -> bool:
    match = queries.match(seat.match_id)
    if match.status != Status.LIVE or len(match.turns) <= 2:
        return False
    try:
        return referees.is_eliminated(saving.history_of(match), seat.number)
    except GameBrokenError:
        return False


def forfeit(match: Match, seat: int, why: Left, reason: str = "") -> None:
    """Record that the seat left. In a waiting match, it loses once every seat has connected.

    If this ends the match, `reason` is given in place of the usual words for `why`.
    """
    if match.ended or not queries.mark_as_left(match.pk, seat, why):
        return
    if match.status == Status.LIVE:
        settle_leavers(match, reason)


def settle_leavers(match: Match, reason: str = "", *, may_play_on: bool = True) -> None:
    seats = queries.seats_of(match)
    match.is_clean = False
    if len(seats) <= 2:
        finish(match, [-1.0 if seat.left else 1.0 for seat in seats], reason or _who_left(seats))
    # A run measures its contestants alone, so no bot plays on for one.
    elif may_play_on and not match.run_id and (bot := stand_in_for(match.game)):
        newly_left = match.seats.filter(stand_in=None).exclude(left="")
        leavers = set(newly_left.values_list("number", flat=True))
        newly_left.update(stand_in=bot)
        match.worker_seats = sorted({*match.worker_seats, *leavers})
        if match.to_move in leavers:
            saving.start_turn(match)
        saving.save_change(match)
    else:
        finish(match, None, reason or _who_left(seats))


@dataclass(frozen=True)
class Ending:
    match: Match
    rewards: Sequence[float] | None
    """Each seat's reward. With None, the seats that left lose and the others gain nothing."""
    reason: str
    move: Move | None = None


def finish(
    match: Match, rewards: Sequence[float] | None, reason: str, move: Move | None = None
) -> None:
    finish_together([Ending(match, rewards, reason, move)])


def finish_together(endings: Sequence[Ending]) -> None:
    """End and rate the matches."""
    seats = queries.seats_of_each([end.match.pk for end in endings])
    placed = [_place(end, seats[end.match.pk]) for end in endings]
    every_seat = [seat for each in placed for seat in each.seats]
    sql.update(every_seat, "reward", "outcome", "game", "ended_at")
    if rated := [each for each in placed if each.match.rated]:
        placings.add_statistics_together(rated)
        recording.record_together([(each.match.game, each.results) for each in rated])
    saving.save_changes([Update(end.match, [end.move] if end.move else []) for end in endings])


def _place(end: Ending, seats: list[Seat]) -> placings.Placed:
    match = end.match
    _close(match, Status.FINISHED, end.reason)
    results = placings.results(match, seats, end.rewards)
    if end.move and end.move.fatal:
        placings.withhold_unearned_wins(results, end.move.seat)
    if relieved := [seat.number for seat in seats if seat.stand_in_id and not seat.left]:
        placings.count_only_losses(results, relieved)
    if match.rated and placings.excuse_partners_of_bots(match, seats, results):
        match.reason += " A bot played on for a seat, so that seat's teammates are not rated."
    for seat, result in zip(seats, results, strict=True):
        seat.reward = result.reward
        seat.outcome = result.outcome if match.last_move is None else NO_OUTCOME
        seat.game, seat.ended_at = match.game, match.ended_at
    return placings.Placed(match, seats, results)


def void(match: Match, reason: str, for_admins: str = "") -> None:
    """End a match through no fault of its players. One who had already left it still loses."""
    if match.ended:
        return
    if for_admins:
        saving.report(match, reason, for_admins)
    if not match.is_clean and (leavers := _who_left(match.seats.all())):
        finish(match, None, f"{leavers} Then: {reason}")
        return
    _close_as_void(match, reason)
    saving.save_change(match)


def abandon(match_id: int, move_count: int, reason: str, for_admins: str) -> None:
    """Void a match that is stuck at this move. Does nothing if it has since moved on."""
    with saving.locked(match_id) as match:
        if match.move_count == move_count:
            void(match, reason, for_admins)


def hand_seat_to_bot(match_id: int, move_count: int, reason: str, for_admins: str) -> None:
    """Hand the seat on turn from the operator's model to a bot.

    Otherwise an opponent could void a match by using up the model's budget.
    """
    with saving.locked(match_id) as match:
        if match.move_count != move_count or match.to_move is None:
            return
        if (bot := stand_in_for(match.game)) is None:
            void(match, reason, for_admins)
            return
        saving.report(match, reason, for_admins)
        match.seats.filter(number=match.to_move).update(stand_in=bot)
        match.is_clean = False
        saving.start_turn(match)
        saving.save_change(match)


def forfeit_turn(match_id: int, move_count: int, why: Left, reason: str = "") -> None:
    """Forfeit the seat on turn, unless the match has got past this move meanwhile."""
    with saving.locked(match_id) as match:
        if match.move_count == move_count and match.to_move is not None:
            forfeit(match, match.to_move, why, reason)


@transaction.atomic
def annul(*match_ids: int, reason: str = "An admin voided this match.") -> None:
    """Void matches, even ones that have been rated."""
    for match_id in sorted(match_ids):
        with saving.locked(match_id) as match:
            _close_as_void(match, reason)
            saving.save_change(match)
    rebuilding.strike(*match_ids)


def _close(match: Match, status: Status, reason: str) -> None:
    match.status, match.reason, match.ended_at = status, reason, match.ended_at or timezone.now()
    match.to_move = match.deadline = match.task_due = None
    match.lease = ""


def _close_as_void(match: Match, reason: str) -> None:
    _close(match, Status.VOID, reason)
    match.rated = False
    match.seats.update(reward=None, outcome="", game=match.game, ended_at=match.ended_at)


def _who_left(seats: Iterable[Seat]) -> str:
    return " ".join(f"{seat} {seat.get_left_display()}." for seat in seats if seat.left)
