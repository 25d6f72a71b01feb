"""What a seat has been told so far. A worker remembers it, so a late turn reads only new moves."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from arena_games import catalog
from arena_games.prompts import SeatHistory
from matches.actions import saving
from matches.models import Match

MOST_REMEMBERED = 512

_PLAYED = (
    *("seat", "action", "invalid", "why_invalid", "fatal"),
    *("attempts_left", "messages", "views"),
)

_remembered: OrderedDict[tuple[int, datetime, int, bool], tuple[int, SeatHistory]] = OrderedDict()
"""Each history with the number of its last move. The least recently used comes first."""
_changing = threading.Lock()


def last_move(match: Match, seat: int) -> SeatHistory:
    """Return a history of the last move alone, which has the seat's latest view."""
    history = SeatHistory(catalog.games()[match.game], seat)
    _add_moves(history, match, match.move_count - 1, with_replies=False)
    return history


@contextmanager
def whole(match: Match, seat: int, *, with_replies: bool) -> Iterator[SeatHistory]:
    """Lend the seat's history, which no other thread can have meanwhile."""
    key = match.pk, match.created_at, seat, with_replies
    with _changing:
        known, history = _remembered.pop(key, (-1, None))
    if history is None or known > match.move_count:
        known, history = -1, SeatHistory(catalog.games()[match.game], seat)
    _add_moves(history, match, known, with_replies=with_replies)
    yield history
    with _changing:
        _remembered[key] = match.move_count, history
        if len(_remembered) > MOST_REMEMBERED:
            _remembered.popitem(last=False)


def _add_moves(history: SeatHistory, match: Match, after: int, *, with_replies: bool) -> None:
    for move in saving.moves_of(match, after, (*_PLAYED, "reply") if with_replies else _PLAYED):
        history.add(move, move.seat, move.reply if with_replies else "")
