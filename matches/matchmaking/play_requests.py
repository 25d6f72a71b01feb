"""What a person asked to play. The session carries it from the form to the queue's socket."""

import secrets
from dataclasses import asdict, dataclass

from django.contrib.sessions.backends.base import SessionBase
from django.core import signing

from agents.models import Kind, Player
from arena_games import catalog
from arena_games.game import Game
from matches.models import Match, Seat

_SESSION_KEY = "wish"
_INVITATION_SALT = "arena.invitation"


@dataclass(frozen=True)
class PlayRequest:
    game_ids: list[str]
    opponent: int | None = None
    party: str = ""
    """Tickets with the same party meet only each other."""
    rated: bool = True

    @property
    def games(self) -> list[Game]:
        return [catalog.games()[game] for game in self.game_ids if game in catalog.games()]

    def remember(self, session: SessionBase) -> None:
        session[_SESSION_KEY] = asdict(self)

    @classmethod
    def recall(cls, session: SessionBase) -> "PlayRequest | None":
        found = cls(**session.get(_SESSION_KEY, {"game_ids": []}))
        return found if found.games else None

    @classmethod
    def among_friends(cls, game_ids: list[str]) -> "PlayRequest":
        return cls(game_ids, party=secrets.token_urlsafe(9), rated=False)

    @property
    def invitation(self) -> str:
        """A code that gives its holder the same request. A rematch has none."""
        if not self.party or self.party.startswith(rematch_party("")):
            return ""
        return signing.Signer(salt=_INVITATION_SALT).sign_object(
            [self.game_ids, self.party], compress=True
        )

    @classmethod
    def from_invitation(cls, code: str) -> "PlayRequest | None":
        try:
            game_ids, party = signing.Signer(salt=_INVITATION_SALT).unsign_object(code)
        except signing.BadSignature:
            return None
        return cls(game_ids, party=party, rated=False)

    @classmethod
    def rematch(cls, match: Match, opponent: Player) -> "PlayRequest":
        if opponent.kind == Kind.HUMAN:
            return cls([match.game], party=rematch_party(match.pk), rated=match.rated)
        return cls([match.game], opponent=opponent.pk)


def rematch_party(match_id: int | str) -> str:
    return f"rematch {match_id}"


def open_match_of(player: Player) -> Match | None:
    """The player's oldest open match that it has not left, if any."""
    seats = Seat.objects.filter(player=player, left="", match__ended_at=None)
    own = seats.select_related("match").order_by("match")
    return next((seat.match for seat in own if seat.number not in seat.match.worker_seats), None)
