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
    """What to call each seat. Without them, it is "You" or "Player N"."""
    every_view: Sequence[View] = ()
    """Each seat's view, where every secret is shown: in a replay, or once a match has ended."""
    own_name: str = ""
    """What a sentence calls the viewer's seat. Without it, that is "Player N"."""

    def is_you(self, seat: int) -> bool:
        return seat == self.seat and self.name(seat) == "You"

    def name(self, seat: int) -> str:
        if seat < len(self.names):
            return self.names[seat]
        return "You" if seat == self.seat else f"Player {seat}"

    def private(self, seat: int, view: View) -> View | None:
        """That seat's own view, if this viewer may see it."""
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
    """For each seat: `win`, `draw`, `loss`, or nothing in a void match."""
    actions: Sequence[str]
    """The valid ones."""


@dataclass(frozen=True)
class Download:
    """The game's own file format for a match."""

    extension: str
    content_type: str
    write: Callable[[Record], str]


class Narrator:
    """Words one match's events for its log. It is given one viewer's messages, in order."""

    def announcement(self, text: str) -> str:
        """Return what a person reads in place of one of the game's own messages."""
        return text

    def move(self, action: str) -> tuple[str, str] | None:
        """Return what a seat said and did, or None to show the action as it is.

        The deed follows the seat's name, as "voted against Player 3." does.
        """
        return None


@dataclass(frozen=True, kw_only=True)
class Drawing:
    """Its Django template is `drawing.html`, beside its module. So is `drawing.css`, if any."""

    needs: str
    """A key of the view. A variant that lacks it, such as a blind one, is played from its text."""
    arrange: Callable[[View, Viewer], dict[str, Any]] | None = None
    """More context for the template, beside `view`, `viewer`, `seat`, `turn` and `speech`."""
    compose: Callable[[Mapping[str, str]], str] | None = None
    """The reply that its form's fields stand for, where one button cannot hold it.

    On a turn with talk, only what it puts in square brackets is a move. See `hands.spoken`.
    """
    rules_versions: Container[int] = (1,)
    """Those whose views it understands."""
    download: Download | None = None
    narrator: type[Narrator] = Narrator
    """For a game whose messages do not say what its moves mean."""
