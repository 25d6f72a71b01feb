"""How a game is drawn on the site. A drawing works from a stored view, and runs no rules."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from arena_games.steps import View


@dataclass(frozen=True)
class Viewer:
    seat: int | None
    may_move: bool
    names: Sequence[str] = ()
    """The name of each seat. Without names, a seat is "You" or "Player N"."""
    every_view: Sequence[View] = ()
    """Every seat's view, given only where all secrets are shown: in a replay or an ended match."""
    own_name: str = ""
    """The name of the viewer's seat in a sentence. If empty, it is "Player N"."""

    def is_you(self, seat: int) -> bool:
        return seat == self.seat and self.name(seat) == "You"

    def name(self, seat: int) -> str:
        if seat < len(self.names):
            return self.names[seat]
        return "You" if seat == self.seat else f"Player {seat}"

    def private(self, seat: int, view: View) -> View | None:
        """Return a seat's private view, or None if this viewer may not see it."""
        if self.every_view:
            return self.every_view[seat]
        return view if seat == self.seat else None


@dataclass(frozen=True)
class Record:
    """An ended match, for a `Download`."""

    title: str
    url: str
    day: date
    names: Sequence[str]
    outcomes: Sequence[str]
    """Each seat's outcome: `win`, `draw`, `loss`, or "" in a void match."""
    actions: Sequence[str]
    """The valid actions, in order."""


@dataclass(frozen=True)
class Download:
    """The game's own file format for a match."""

    extension: str
    content_type: str
    write: Callable[[Record], str]


class Narrator:
    """Rewords one match's events for its log. It is given one viewer's messages, in order."""

    def announcement(self, text: str) -> str:
        """Return what a person reads in place of one of the game's own messages."""
        return text

    def move(self, action: str) -> tuple[str, str] | None:
        """Return what a seat said and what it did, or None to show the action as it is.

        The second text is shown after the seat's name, as in "voted against Player 3."
        """
        return None


@dataclass(frozen=True, kw_only=True)
class Drawing:
    """A game's own drawn board.

    Its Django template `drawing.html`, and any `drawing.css`, are beside its module.
    """

    needs: str
    """A key that the view must have for this drawing to be used.

    A variant that lacks it, such as a blind one, is played from its text.
    """
    arrange: Callable[[View, Viewer], dict[str, Any]] | None = None
    """Returns template context to add to `view`, `viewer`, `seat`, `turn` and `speech`."""
    compose: Callable[[Mapping[str, str]], str] | None = None
    """Builds the reply from the form's fields, for a move that one button cannot hold.

    On a turn with talk, only what it puts in square brackets is a move. See `hands.spoken`.
    """
    rules_versions: Container[int] = (1,)
    """The rules versions whose views the drawing understands."""
    download: Download | None = None
    narrator: type[Narrator] = Narrator
    """The class that words the log, for a game whose messages do not say what its moves mean."""
