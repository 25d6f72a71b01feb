"""What a seat has been told so far. A worker remembers it, so a late turn reads only new moves."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from arena_games import catalog
from arena_games.prompts import SeatHistory
from matches import queries
from matches.models import Match
from matches.records.sent_prompts import PromptWriter

MOST_REMEMBERED = 8192
MOST_WITH_REPLIES = 512
"""The limit for histories that hold their seats' replies, which can be large."""
KEPT_SECONDS = 300
"""A history that has not been used for this long is dropped, as its match has probably ended."""

_PLAYED = (
    *("seat", "action", "invalid", "why_invalid", "fatal"),
    *("attempts_left", "messages", "views"),
)


@dataclass
class CachedHistory:
    """What a worker knows of one seat, as of the move with the number `known`."""

    history: SeatHistory
    known: int = -1
    prompts: PromptWriter = field(default_factory=PromptWriter)
    used_at: float = 0

    def catch_up(self, match: Match, *, with_replies: bool) -> None:
        columns = (*_PLAYED, "reply") if with_replies else _PLAYED
        for move in queries.moves_of(match, self.known, columns):
            self.history.add(move, move.seat, move.reply if with_replies else "")
        self.known = match.move_count


_remembered = {
    kind: OrderedDict[tuple[int, datetime, int], CachedHistory]() for kind in (False, True)
}
"""The cached histories without and with replies, least recently used first."""
_changing = threading.Lock()


def last_move(match: Match, seat: int) -> CachedHistory:
    """Return a history of the last move alone, which has the seat's latest view."""
    past = CachedHistory(SeatHistory(catalog.games()[match.game], seat), match.move_count - 1)
    past.catch_up(match, with_replies=False)
    return past


@contextmanager
def whole(match: Match, seat: int, *, with_replies: bool) -> Iterator[CachedHistory]:
    """Yield the seat's whole history, up to date. No other thread can use that copy meanwhile."""
    key, cached = (match.pk, match.created_at, seat), _remembered[with_replies]
    most = MOST_WITH_REPLIES if with_replies else MOST_REMEMBERED
    with _changing:
        past = cached.pop(key, None)
    if past is None or past.known > match.move_count:
        past = CachedHistory(SeatHistory(catalog.games()[match.game], seat))
    past.catch_up(match, with_replies=with_replies)
    yield past
    with _changing:
        cached[key], past.used_at = past, time.monotonic()
        expired = past.used_at - KEPT_SECONDS
        while len(cached) > most or next(iter(cached.values())).used_at < expired:
            cached.popitem(last=False)
