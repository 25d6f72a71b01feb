"""Starting matches."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.models import Player
from arena_games.game import Game
from arena_games.referee.pool import GameBrokenError, History, referees
from arena_games.steps import SEED_BITS, Setup, Step
from arena_lib import sql
from leaderboard.models import OPEN
from matches.actions import ending, joining, saving
from matches.models import Fork, Left, Match, Move, Seat, Status, Visibility
from matches.processes.hub import Update

JOIN_SECONDS = (10, 30)
"""The least and most time to connect, which is otherwise one turn's. The stock client takes 3."""


@dataclass(frozen=True)
class FirstMoves:
    """The moves that a match has when it begins, and the step that the last gave."""

    moves: Sequence[Move]
    last: Step


@dataclass(frozen=True, kw_only=True)
class Prelude(FirstMoves):
    """The moves of another match with which a fork begins."""

    parent: Match


@dataclass(frozen=True)
class Draft:
    """A match that is not stored yet. Its players are in seat order."""

    match: Match
    setup: Setup
    opening: Step | GameBrokenError
    players: Sequence[Player]
    prelude: FirstMoves | None = None


def new_setup(game: Game, seats: int) -> Setup:
    return Setup(game.id, game.rules_version, secrets.randbits(SEED_BITS), seats)


def deal(game: Game, seats: int) -> tuple[Setup, Step | GameBrokenError]:
    """Draw a seed and reset the game. Do this before any transaction: it can be slow."""
    setup = new_setup(game, seats)
    return setup, opening_of(setup)


def opening_of(setup: Setup) -> Step | GameBrokenError:
    try:
        return referees.open(setup)
    except GameBrokenError as error:
        return error


def first_moves(setup: Setup, actions: Sequence[str]) -> FirstMoves:
    """Return the moves that these valid actions make. It asks a referee for each."""
    step, moves = referees.open(setup), list[Move]()
    for number, action in enumerate(actions, 1):
        history = History(setup, step.digest, lambda start: [m.action for m in moves[start:]])
        seat, step = step.to_move, referees.replay(history, action, "", "")
        shown = {"public": step.public, "messages": step.messages, "views": step.views}
        moves.append(Move(number=number, seat=seat, action=action, **shown))
    return FirstMoves(moves, step)


def start_match(
    setup: Setup,
    opening: Step | GameBrokenError,
    players: Sequence[Player],
    *,
    rated: bool,
    paced: bool = False,
    ladder: str = OPEN,
    visibility: Visibility = Visibility.PUBLIC,
    prelude: Prelude | None = None,
) -> Match:
    """Store a new match, with the players seated in the order given."""
    match = queue_match(players, rated=rated, paced=paced, ladder=ladder, visibility=visibility)
    begin_together([Draft(match, setup, opening, players, prelude)])
    return match


def queue_match(
    players: Sequence[Player],
    *,
    rated: bool,
    paced: bool = False,
    ladder: str = OPEN,
    visibility: Visibility = Visibility.PUBLIC,
) -> Match:
    """Return an unsaved match for a `Draft`, with the deadline by which its seats must connect."""
    join_seconds = min(max(settings.ARENA_TURN_SECONDS, JOIN_SECONDS[0]), JOIN_SECONDS[1])
    return Match(
        ladder_id=ladder,
        visibility=visibility,
        rated=rated,
        paced=paced,
        turn_seconds=settings.ARENA_TURN_SECONDS,
        worker_seats=[number for number, player in enumerate(players) if not player.uses_socket],
        deadline=timezone.now() + timedelta(seconds=join_seconds),
    )


@transaction.atomic
def record_no_shows(
    setup: Setup,
    opening: Step | GameBrokenError,
    players: Sequence[Player],
    absent: Collection[int],
    *,
    ladder: str,
    visibility: Visibility,
) -> Match:
    """Store a scheduled match that the players with these ids forfeited by never coming."""
    match = queue_match(players, rated=True, ladder=ladder, visibility=visibility)
    begin_together([Draft(match, setup, opening, players)], go_live=False)
    if not match.ended:
        match.seats.filter(player__in=absent).update(left=Left.NO_SHOW)
        ending.settle_leavers(match, may_play_on=False)
    return match


def run_match(players: Sequence[Player], run_id: int, turn_seconds: float) -> Match:
    """Return an unsaved match of a run, for a `Draft`. It is private and unrated."""
    match = queue_match(players, rated=False, visibility=Visibility.PRIVATE)
    match.run_id, match.turn_seconds = run_id, turn_seconds
    return match


@transaction.atomic(savepoint=False)
def begin_together(drafts: Sequence[Draft], *, go_live: bool = True) -> None:
    """Store the matches, their seats and their openings. Those that wait for no socket go live."""
    for draft in drafts:
        _set_position(draft)
    sql.insert(*(draft.match for draft in drafts))
    seats = [_seats(draft) for draft in drafts]
    sql.insert(*(seat for each in seats for seat in each))
    openings, started = [], []
    for draft, own_seats in zip(drafts, seats, strict=True):
        match, step = draft.match, draft.opening
        if not isinstance(step, Step):
            ending.void(match, ending.GAME_FAILED, str(step))
            continue
        openings.append(Move(match_id=match.pk, number=0, messages=step.messages, views=step.views))
        if draft.prelude:
            _copy_first_moves(draft.prelude, match)
        if go_live and all(s.joined for s in own_seats) and joining.go_live(match, own_seats):
            started.append(Update(match, []))
    sql.insert(*openings)
    saving.save_changes(started)


def _set_position(draft: Draft) -> None:
    match, setup, prelude, seats = draft.match, draft.setup, draft.prelude, len(draft.players)
    step = draft.opening if isinstance(draft.opening, Step) else None
    match.game, match.rules_version = setup.game, setup.rules_version
    match.seed, match.horizon, match.turns = setup.seed, setup.horizon, [0] * seats
    match.last_move = setup.last_move
    match.status, match.to_move = Status.WAITING, step.to_move if step else None
    if prelude and step:
        match.move_count, match.digest = len(prelude.moves), prelude.last.digest
        match.to_move = prelude.last.to_move
        match.turns = [sum(move.seat == n for move in prelude.moves) for n in range(seats)]
    match.written = [[0, 0] for _ in range(seats)]


def _seats(draft: Draft) -> list[Seat]:
    step = draft.opening if isinstance(draft.opening, Step) else None
    return [
        Seat(
            match_id=draft.match.pk,
            number=number,
            player_id=player.pk,
            team=step.teams[number] if step else number,
            role=step.roles[number] if step else "",
            joined=not player.uses_socket,
        )
        for number, player in enumerate(draft.players)
    ]


def _copy_first_moves(prelude: FirstMoves, match: Match) -> None:
    """Copy the first moves into the match, and record its parent if it is a fork.

    Only what the game saw is copied. The players' replies and prompts stay with the parent.
    """
    if isinstance(prelude, Prelude):
        Fork.objects.create(match=match, parent=prelude.parent, after=len(prelude.moves))
    kept = ["number", "seat", "action", "public", "invalid", "why_invalid", "fatal"]
    kept += ["attempts_left", "messages", "views"]
    copies = (
        Move(
            match=match, by_stand_in=True, reply=move.action, **{k: getattr(move, k) for k in kept}
        )
        for move in prelude.moves
    )
    Move.objects.bulk_create(copies, batch_size=100)
