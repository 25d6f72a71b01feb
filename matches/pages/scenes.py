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

    def shown(
        self, match: Match, view: View, viewer: Viewer, turn: int | None = None
    ) -> tuple[str, list[Entry]]:
        """The game's drawing, or else its latest board as text, and the log that goes with it."""
        drawing = drawings.render(match.game, match.rules_version, view, viewer, turn)
        log = list(entries(self.log, viewer, drawn=bool(drawing)))
        if not drawing and self.board:
            drawing = format_html('<pre class="board" tabindex="0">{}</pre>', self.board)
        return drawing, log
