"""Reading what another process has changed in a match, once for all the sockets that follow it."""

from typing import NamedTuple

from arena_lib.batches import Batcher
from arena_lib.threads import playing
from matches import queries
from matches.models import Match, Status
from matches.processes.hub import Update

SHOWN = ("number", "seat", "invalid", "why_invalid", "attempts_left", "messages", "views")
"""The columns of a move that every socket needs."""


class Wanted(NamedTuple):
    match_id: int
    last_move: int
    """The number of the last move that the socket has had."""
    columns: tuple[str, ...] = SHOWN


def read_together(wanted: list[Wanted]) -> list[Update]:
    matches = {match.pk: match for match in queries.matches([each.match_id for each in wanted])}
    found = {
        each: with_moves(matches[each.match_id], each.last_move, each.columns)
        for each in set(wanted)
    }
    return [found[each] for each in wanted]


def with_moves(match: Match, last_move: int, columns: tuple[str, ...]) -> Update:
    # No move is shown before the match starts, or a player could see its hand and quit for free.
    if match.status == Status.WAITING or last_move >= match.move_count:
        return Update(match, [])
    return Update(match, queries.moves_of(match, last_move, columns))


reads = Batcher(read_together, playing, spacing=0.01)
