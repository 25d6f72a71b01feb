"""A position of a match as one viewer sees it, ready for a template. No game code runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.html import format_html

from arena_games.drawings import Viewer
from arena_games.steps import GAME, Message, MessageType, View
from matches.models import Match
from matches.pages import drawings
from matches.pages.log import Entry, entries


def live_viewer(match: Match, seat: int | None, *, may_move: bool = False) -> Viewer:
    """Nobody is named while a match is on."""
    if seat is None or len(match.turns) != 2:
        return Viewer(seat, may_move)
    return Viewer(seat, may_move, ["Opponent", "You"] if seat else ["You", "Opponent"])


@dataclass
class Scene:
    """Built up from the messages that its viewer may read."""

    rules: list[str] = field(default_factory=list)
    board: str = ""
    log: list[Message] = field(default_factory=list)
    last_move: tuple[int, str] | None = None
    drawn: bool = False

    def add(self, messages: Iterable[Message]) -> None:
        for sender, text, kind, to in messages:
            if kind == MessageType.PROMPT:
                self.rules.append(text)
            elif kind == MessageType.BOARD:
                self.board = text.strip("\n")
            else:
                self.log.append((sender, text.strip(), kind, to))
            if kind == MessageType.PLAYER_ACTION and sender != GAME:
                self.last_move = sender, text

    def drawing(self, match: Match, view: View, viewer: Viewer, turn: int | None = None) -> str:
        """The game's own drawing, or else its latest board as text."""
        drawn = drawings.render(match.game, match.rules_version, view, viewer, turn)
        self.drawn = bool(drawn)
        return drawn or (
            format_html('<pre class="board" tabindex="0">{}</pre>', self.board)
            if self.board
            else ""
        )

    def entries(self, viewer: Viewer) -> list[Entry]:
        """Call `drawing` first: the log leaves out the boards that a drawing shows."""
        return list(entries(self.log, viewer, drawn=self.drawn))
