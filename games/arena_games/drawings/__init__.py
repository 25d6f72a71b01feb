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


@dataclass(frozen=True, kw_only=True)
class Drawing:
    """Its Django template is `drawing.html`, beside its module. So is `drawing.css`, if any."""

    needs: str
    """A key of the view. A variant that lacks it, such as a blind one, is played from its text."""
    arrange: Callable[[View, Viewer], dict[str, Any]] | None = None
    """More context for the template, which always gets `view`, `seat` and `turn`."""
    compose: Callable[[Mapping[str, str]], str] | None = None
    """The reply that its form's fields stand for, where one button cannot hold it."""
    rules_versions: Container[int] = (1,)
    """Those whose views it understands."""
    download: Download | None = None
