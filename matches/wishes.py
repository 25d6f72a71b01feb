"""What a person asked to play. The session carries it from the form to the queue's socket."""

from dataclasses import dataclass

from django.contrib.sessions.backends.base import SessionBase

from agents.models import Player
from games import catalog
from games.game import Game
from matches.models import Match

_SESSION_KEY = "wish"


@dataclass(frozen=True)
class Wish:
    game: Game
    opponent: int | None

    def remember(self, session: SessionBase) -> None:
        session[_SESSION_KEY] = [self.game.id, self.opponent]

    @classmethod
    def recall(cls, session: SessionBase) -> "Wish | None":
        game, opponent = session.get(_SESSION_KEY, ["", None])
        return cls(catalog.games()[game], opponent) if game in catalog.games() else None


def open_match_of(player: Player) -> Match | None:
    return Match.objects.open().filter(seats__player=player, seats__left="").first()
