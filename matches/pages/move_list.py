"""A replay's list of moves, as far as the chosen point of view was shown them."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from agents.models import Call
from arena_games.steps import GAME
from matches.models import Match, Move, Seat
from matches.pages import drawings, wording


@dataclass(frozen=True)
class Row:
    move: Move
    seat: Seat
    call: Call | None
    is_known: bool
    """Whether the viewer may read the reply and the reasoning behind the move."""
    text: str
    """The action, or only its speech if `deed` tells the rest."""
    deed: str


def rows(
    match: Match,
    moves: Sequence[Move],
    seats: Sequence[Seat],
    calls: Mapping[int | None, Call],
    known: Container[int],
) -> list[Row]:
    """Return the moves of the `known` seats, and those that everybody was shown."""
    narrator, found = drawings.new_narrator(match.game), []
    for move in moves:
        if move.seat is not None and (move.public or move.seat in known):
            told = None if move.invalid else narrator.move(move.action)
            text, deed = told or (wording.bare(move.action), "")
            call = calls.get(move.number)
            found.append(Row(move, seats[move.seat], call, move.seat in known, text, deed))
        for sender, text, _, _ in move.messages:
            if sender == GAME:
                narrator.announcement(text)
    return found
