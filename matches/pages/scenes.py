"""A position of a match as one viewer sees it, ready for a template. No game code runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.html import format_html

from arena_games import catalog
from arena_games.drawings import Narrator, Viewer
from arena_games.steps import GAME, Message, MessageType, View, Views, view_for
from matches.models import Match, Seat, Visibility
from matches.pages import drawings
from matches.pages.log import Entry, entries, narrated


def live_viewer(
    match: Match, seat: Seat | None, views: Views | None = None, *, may_move: bool = False
) -> Viewer:
    """Return who looks at a match as it is played. Nobody else is named.

    Once a public match has ended, the secrets in its last `views` are shown, as in its replay.
    """
    game, size = catalog.known().get(match.game), len(match.turns)
    secrets = []
    if views and match.ended and match.visibility == Visibility.PUBLIC and game and game.hidden:
        secrets = [view_for(each, views) for each in range(size)]
    if seat is None:
        return Viewer(None, False, every_view=secrets)
    if size > 2:  # The others speak of it by its number.
        return Viewer(seat.number, may_move, every_view=secrets)
    names = ["Opponent", "You"] if seat.number else ["You", "Opponent"]
    return Viewer(seat.number, may_move, names[:size], secrets, seat.player.shown_name)


@dataclass
class Scene:
    """The rules, board and log of a match, built from the messages that one viewer may read."""

    rules: list[str] = field(default_factory=list)
    board: str = ""
    log: list[Message] = field(default_factory=list)
    last_move: tuple[int, str] | None = None
    _narrator: Narrator | None = None

    def add(self, game_id: str, messages: Iterable[Message]) -> None:
        narrator = self._narrator = self._narrator or drawings.new_narrator(game_id)
        for sender, text, kind, to in messages:
            is_move = kind == MessageType.PLAYER_ACTION and sender != GAME
            if kind == MessageType.PROMPT:
                self.rules.append(text)
            elif kind == MessageType.BOARD:
                self.board = text.strip("\n")
            elif is_move and (told := narrator.move(text)):
                self.log += narrated(sender, *told, to)
            else:
                worded = narrator.announcement(text) if sender == GAME else text
                self.log.append((sender, worded.strip(), kind, to))
                self.last_move = (sender, text) if is_move else self.last_move

    def shown(
        self, match: Match, view: View, viewer: Viewer, turn: int | None = None
    ) -> tuple[str, list[Entry]]:
        """Return the game's drawing, or else its latest board as text, and the matching log."""
        drawing = drawings.render(match.game, match.rules_version, view, viewer, turn)
        log = list(entries(self.log, viewer, drawn=bool(drawing)))
        if not drawing and self.board:
            drawing = format_html('<pre class="board" tabindex="0">{}</pre>', self.board)
        return drawing, log
