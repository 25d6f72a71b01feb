"""Starting a match, and recording its seats' connections and disconnections."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.models import Player
from arena_games.game import Game
from arena_games.referee.pool import GameBrokenError, referees
from arena_games.steps import Setup, Step
from arena_lib import sql
from leaderboard.models import OPEN
from matches.actions import ending, saving
from matches.models import Fork, Left, Match, Move, Seat, Status, Visibility
from matches.runtime import nodes

SEED_BITS = 53
"""Enough that a player cannot brute-force the seed from its cards, and exact in JavaScript."""
JOIN_SECONDS = (10, 30)
"""A seat has one turn's time to connect, within these bounds. The stock client takes 3."""
RETURN_SECONDS = 10
"""A seat that reconnects after the server dropped its socket gets at least this long to move."""


@dataclass(frozen=True)
class Prelude:
    """The moves of another match with which a fork begins, and the step that the last gave."""

    parent: Match
    moves: Sequence[Move]
    last: Step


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
    """Seat the players in the order given."""
    join_seconds = min(max(settings.ARENA_TURN_SECONDS, JOIN_SECONDS[0]), JOIN_SECONDS[1])
    match = Match(
        ladder_id=ladder,
        visibility=visibility,
        rated=rated,
        paced=paced,
        turn_seconds=settings.ARENA_TURN_SECONDS,
        worker_seats=[number for number, player in enumerate(players) if not player.uses_socket],
        deadline=timezone.now() + timedelta(seconds=join_seconds),
    )
    return _begin(match, setup, opening, players, prelude=prelude)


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
    match = Match(
        ladder_id=ladder, visibility=visibility, rated=True, turn_seconds=0, worker_seats=[]
    )
    _begin(match, setup, opening, players, go_live=False)
    if not match.ended:
        match.seats.filter(player__in=absent).update(left=Left.NO_SHOW)
        ending.settle_leavers(match, may_play_on=False)
    return match


def start_private_match(
    setup: Setup,
    opening: Step | GameBrokenError,
    players: Sequence[Player],
    prelude: Prelude | None = None,
) -> Match:
    """Unrated, and with no clock and no worker: the caller takes every turn, whenever it likes."""
    match = Match(rated=False, visibility=Visibility.PRIVATE, turn_seconds=0, worker_seats=[])
    return _begin(match, setup, opening, players, prelude=prelude)


@transaction.atomic(savepoint=False)
def _begin(
    match: Match,
    setup: Setup,
    opening: Step | GameBrokenError,
    players: Sequence[Player],
    go_live: bool = True,
    prelude: Prelude | None = None,
) -> Match:
    step = opening if isinstance(opening, Step) else None
    match.game, match.rules_version = setup.game, setup.rules_version
    match.seed, match.horizon, match.turns = setup.seed, setup.horizon, [0] * len(players)
    match.status, match.to_move = Status.WAITING, step.to_move if step else None
    if prelude and step:
        match.move_count, match.digest = len(prelude.moves), prelude.last.digest
        match.to_move = prelude.last.to_move
        match.turns = [sum(move.seat == n for move in prelude.moves) for n in range(len(players))]
    match.written = [[0, 0] for _ in players]
    sql.insert(match)
    seats = [
        Seat(
            match=match,
            number=number,
            player=player,
            team=step.teams[number] if step else number,
            role=step.roles[number] if step else "",
            joined=not player.uses_socket,
        )
        for number, player in enumerate(players)
    ]
    sql.insert(*seats)
    if step is None:
        ending.void(match, ending.GAME_FAILED, str(opening))
        return match
    sql.insert(Move(match=match, number=0, messages=step.messages, views=step.views))
    if prelude:
        _copy(prelude, match)
    if go_live and all(seat.joined for seat in seats):
        _go_live(match, seats)
    return match


def _copy(prelude: Prelude, match: Match) -> None:
    """Only what the game saw is copied. The players' replies and prompts stay with the parent."""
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


def join(seat: Seat, socket: str) -> Match:
    """Note that this process holds the seat's socket. The last seat to join starts the clock."""
    with saving.locked(seat.match_id) as match:
        if match.ended:
            return match
        seats = saving.seats_of(match)
        own, last_node = seats[seat.number], seats[seat.number].node
        own.joined, own.node, own.socket = True, nodes.THIS_NODE, socket
        sql.update([own], "joined", "node", "socket")
        changed = seat.number in match.absent_seats
        match.absent_seats = [other for other in match.absent_seats if other != seat.number]
        if match.awaits(seat.number) and last_node and nodes.is_unresponsive(last_node):
            grace = max(match.seconds_left(), min(match.turn_seconds, RETURN_SECONDS))
            match.deadline, changed = timezone.now() + timedelta(seconds=grace), True
        if match.status == Status.WAITING and all(each.joined for each in seats):
            _go_live(match, seats)
        elif changed:
            saving.save_change(match)
    return match


def hang_up(seat: Seat, socket: str) -> None:
    """Record that the player closed this socket, unless the seat has opened a newer one."""
    with saving.locked(seat.match_id) as match:
        if Seat.objects.filter(pk=seat.pk, socket=socket).update(node=None, socket=""):
            match.absent_seats = sorted({*match.absent_seats, seat.number})
            saving.save_change(match)


def note_drop(seat: Seat, socket: str) -> None:
    """Our proxy closed this socket. The seat is treated as one whose process has died."""
    Seat.objects.filter(pk=seat.pk, socket=socket).update(node=nodes.NO_NODE)


def _go_live(match: Match, seats: Sequence[Seat]) -> None:
    match.status = Status.LIVE
    saving.start_turn(match)
    if any(seat.left for seat in seats):
        ending.settle_leavers(match)
    else:
        saving.save_change(match)
