"""What a family of games supplies to have a table."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from typing import Any

from games.steps import View


@dataclass(frozen=True)
class Viewer:
    seat: int | None
    may_move: bool


@dataclass(frozen=True)
class Layout:
    template: str
    needs: str
    """A key of the view. A variant that lacks it, such as a blind one, is played from its text."""
    arrange: Callable[[View, Viewer], dict[str, Any]]
    """More context for the template."""
    compose: Callable[[Mapping[str, str]], str] | None = None
    rules_versions: Container[int] = (1,)
    """Those whose views it understands."""
