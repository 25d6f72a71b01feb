"""`submit_move`: the one way in which a reply from any transport becomes a move."""

import copy
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from agents.house import stand_in_for
from arena_games.referee.pool import (
    AvoidableCrashError,
    GameBrokenError,
    InvalidMoveCrashError,
    referees,
)
from arena_games.replies import MAX_REPLY_LENGTH
from arena_games.steps import JUDGE, Invalid, Step
from matches import queries
from matches.actions import allowances, ending, rules_changes, saving
from matches.models import Left, Match, Move, Seat, Status, Vote
from matches.processes.hub import Update


class MoveRefusedError(Exception):
    """Nothing was stored, and the match goes on as it was."""


class PendingMove(NamedTuple):
    """A move that is not stored yet, the step that gave it, and the match after it."""

    match: Match
    move: Move
    step: Step


def submit_move(
    seat: Seat,
    turn: int,
    reply: str,
    *,
    forgiving: bool = False,
    literal: bool = False,
    verdict: tuple[Invalid, str] | None = None,
    reasoning: str = "",
    last_seen: Match | None = None,
    stepped: Step | None = None,
) -> None:
    """Commit the seat's reply for this turn of its own.

    When this returns, the turn is committed: now, or by an earlier call. An invalid
    move that forfeits the seat is not played or stored: the forfeit is what is committed.
    `forgiving` refuses an invalid move instead of counting it, for people, unless the
    refusal itself would tell them a secret.
    `literal` says that the reply came from a page's form, so all of its speech is said.
    `verdict` makes it an invalid move without reading the reply.
    `reasoning` is what is stored with a model's call. It counts towards the seat's total.
    `last_seen` saves reading the match. If it is stale, the commit fails and the row is read.
    `stepped` saves asking the referee. It is its answer to this reply in `last_seen`.
    """
    reply = storable(reply)
    awaited = last_seen and last_seen.awaits(seat.number) and last_seen.next_turn(seat.number)
    match = copy.copy(last_seen) if last_seen and awaited == turn else queries.match(seat.match_id)
    while True:
        if turn < match.next_turn(seat.number):
            return
        if match.has_other_rules and not match.ended:
            match = rules_changes.carry_over(match)
            continue
        _check_turn(match, seat, turn)
        try:
            step, stepped = stepped or _step(match, reply, verdict, literal=literal), None
            if allowances.says_too_much(match, seat.number, step.action):
                step = _step(match, reply, (Invalid.ILLEGAL, allowances.TOO_TALKATIVE))
        except GameBrokenError as error:
            _settle_failure(match, seat, error, forgiving)
            return
        if step.crash:
            saving.report(match, "The game failed on a reply.", f"{reply[:500]!r}\n{step.crash}")
        if step.invalid and forgiving and not step.revealing:
            raise MoveRefusedError(step.why_invalid)
        if _should_play_on_without(match, seat, step):
            ending.forfeit_turn(match.pk, match.move_count, Left.INVALID)
            return
        if commit([advance(match, seat, reply, step, reasoning)], wait=True):
            return
        match = queries.match(seat.match_id)


def submit_verdict(match_id: int, move_count: int, action: str, votes: Sequence[Vote]) -> None:
    """Commit the judges' answers, unless the match has ended or got past this move meanwhile."""
    while (match := queries.match(match_id)).awaits(JUDGE) and match.move_count == move_count:
        step = referees.replay(saving.history_of(match), action, "", "")
        with transaction.atomic():
            if commit([advance(match, None, action, step)], wait=True):
                Vote.objects.bulk_create(votes)
                return


def storable(reply: str) -> str:
    if len(reply) > MAX_REPLY_LENGTH:
        raise MoveRefusedError(
            f"A reply may be {MAX_REPLY_LENGTH:,} characters long; this was {len(reply):,}."
        )
    if "\0" in reply:
        raise MoveRefusedError("A reply cannot hold a NUL character.")
    return reply.encode(errors="replace").decode()  # Postgres takes no lone surrogate.


def _check_turn(match: Match, seat: Seat, turn: int) -> None:
    if match.ended:
        raise MoveRefusedError("The match is over.")
    if match.status == Status.WAITING:
        raise MoveRefusedError("It is not your turn: the match starts when every seat is here.")
    if seat.number in match.worker_seats and (seat.stand_in or seat.player).uses_socket:
        raise MoveRefusedError("You have left this match.")
    if match.to_move != seat.number:
        raise MoveRefusedError("It is not your turn.")
    if turn != match.next_turn(seat.number):
        raise MoveRefusedError(f"This is your turn {match.next_turn(seat.number)}, not {turn}.")


def _step(
    match: Match, reply: str, verdict: tuple[Invalid, str] | None, *, literal: bool = False
) -> Step:
    history = saving.history_of(match)
    try:
        if verdict:
            return referees.refuse(history, *verdict)
        return referees.play(history, reply, literal=literal)
    except AvoidableCrashError as error:
        if match.can_be_parked:  # A run must not score a game's fault against a model.
            raise
        # The seat must choose another move, or it could void the match whenever it was behind.
        return referees.refuse_for_crash(history, str(error))


def _settle_failure(match: Match, seat: Seat, error: GameBrokenError, forgiving: bool) -> None:
    """Void the match, unless the game failed on an invalid move.

    That forfeits the seat instead, or a losing player could escape by sending such a move.
    A run's match is left as it is, for the run to try the turn again.
    """
    if match.can_be_parked:
        raise error
    if not (isinstance(error, InvalidMoveCrashError) and _can_forfeit(match, seat)):
        ending.abandon(match.pk, match.move_count, ending.GAME_FAILED, str(error))
        raise MoveRefusedError(ending.GAME_FAILED) from None
    saving.report(match, "The game failed on an invalid move.", str(error))
    if forgiving:
        raise MoveRefusedError("The game could not process that reply.") from None
    ending.forfeit_turn(match.pk, match.move_count, Left.INVALID)


def _can_forfeit(match: Match, seat: Seat) -> bool:
    return not match.can_be_parked and seat.stand_in_id is None


def _should_play_on_without(match: Match, seat: Seat, step: Step) -> bool:
    """Return whether a bot should take over the seat, so that its invalid move ends no match.

    That is so when the move would end a match that two or more other sides are still in.
    """
    if not (step.fatal and step.rewards is not None and _can_forfeit(match, seat)):
        return False
    sides = {each.team for each in queries.seats_of(match)}
    return len(sides) > 2 and stand_in_for(match.game) is not None


def advance(
    match: Match, seat: Seat | None, reply: str, step: Step, reasoning: str = ""
) -> PendingMove:
    """Apply the move to this copy of the match, in memory. `commit` stores it."""
    mover = seat.number if seat else None
    if seat:
        reply = allowances.as_kept(match, seat.number, reply)
        allowances.add(match, seat.number, allowances.size(reply + reasoning), step.action)
    move = Move(
        match_id=match.pk,
        number=match.move_count + 1,
        seat=mover,
        by_stand_in=seat is not None and seat.stand_in_id is not None,
        reply=reply,
        action=step.action,
        public=step.public,
        invalid=step.invalid,
        why_invalid=step.why_invalid,
        fatal=step.fatal,
        attempts_left=step.attempts_left,
        messages=step.messages,
        views=step.views,
        seconds=(timezone.now() - match.turn_started_at).total_seconds(),
    )
    match.move_count, match.digest, match.to_move = move.number, step.digest, step.to_move
    match.turns = [turns + (number == mover) for number, turns in enumerate(match.turns)]
    saving.start_turn(match, keep_clock=bool(step.crash) and step.to_move == mover)
    return PendingMove(match, move, step)


def commit(made: Sequence[PendingMove], *, wait: bool) -> set[int]:
    """Commit moves of different matches. Returns the ids of those that nobody had changed first."""
    if not made:
        return set()
    any_ends = any(each.step.rewards is not None for each in made)
    with transaction.atomic() if any_ends else nullcontext():
        won = queries.save_moves([m.match for m in made], [m.move for m in made], wait=wait)
        endings = []
        for match, move, step in made:
            if match.pk in won and step.rewards is None:
                transaction.on_commit(partial(saving.announce, Update(match, [move])))
            elif match.pk in won:
                endings.append(ending.Ending(match, step.rewards, step.reason, move))
        if endings:
            ending.finish_together(endings)
    return won
