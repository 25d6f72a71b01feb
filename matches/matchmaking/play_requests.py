"""What a person asked to play. The address of its waiting page carries it to the queue's socket."""

import secrets
from dataclasses import asdict, astuple, dataclass

from django.contrib.sessions.backends.base import SessionBase
from django.core import signing
from django.urls import reverse

from agents.house import FILLER_POLICY, is_level
from agents.models import Kind, Player
from arena_games import catalog
from arena_games.game import Game
from matches.matchmaking import parties
from matches.models import Seat

_LATEST_KEY = "wish"
_BROWSER_KEY = "browser"
_PAGE_SALT = "arena.play_request"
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

    @property
    def title(self) -> str:
        return " or ".join(game.title for game in self.games)

    @property
    def seats(self) -> int:
        """The fewest players with which one of its games starts."""
        return min(game.seats for game in self.games)

    def remember(self, session: SessionBase) -> str:
        """Save the request in the session, and return the signed code for its waiting page.

        The code works in this browser only. Otherwise a link would be enough to put somebody else
        into a rated match.
        """
        session[_LATEST_KEY] = asdict(self)
        browser = session.setdefault(_BROWSER_KEY, secrets.token_urlsafe(6))
        return signing.Signer(salt=_PAGE_SALT).sign_object([browser, *astuple(self)], compress=True)

    @classmethod
    def recall(cls, session: SessionBase, code: str) -> "PlayRequest | None":
        """Return the request of a waiting page. With no code, it is the browser's latest."""
        if not code:
            found = cls(**session.get(_LATEST_KEY, {"game_ids": []}))
            return found if found.games else None
        browser, signed = cls._read(code)
        return signed if browser == session.get(_BROWSER_KEY) else None

    @classmethod
    def invitation_in(cls, code: str) -> str:
        """Return the invitation in a waiting page's code, for friends sent that page's address."""
        _, signed = cls._read(code)
        return signed.invitation if signed else ""

    @classmethod
    def _read(cls, code: str) -> "tuple[str, PlayRequest | None]":
        try:
            browser, *fields = signing.Signer(salt=_PAGE_SALT).unsign_object(code)
        except signing.BadSignature:
            return "", None
        found = cls(*fields)
        return browser, found if found.games else None

    @classmethod
    def against(cls, game_ids: list[str], opponent: Player) -> "PlayRequest":
        """Return a request to play a chosen opponent.

        A team game against a level is unrated, since the level takes the teammates' seats too and
        could carry the player.
        """
        has_teams = any(game.teams for game in cls(game_ids).games)
        return cls(game_ids, opponent.pk, rated=not (has_teams and is_level(opponent)))

    @classmethod
    def among_friends(cls, game_ids: list[str]) -> "PlayRequest":
        return cls(game_ids, party=parties.for_invitation(), rated=False)

    @property
    def invitation(self) -> str:
        """A code that gives its holder the same request. A rematch has none."""
        if not parties.is_invitation(self.party):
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
        found = cls(game_ids, party=party, rated=False)
        return found if found.games else None

    @property
    def page_once_used(self) -> str:
        """The URL to show once the request's party has had its match."""
        if earlier := parties.earlier_match_id(self.party):
            return reverse("match", args=[earlier])
        return reverse("invitation", args=[self.invitation])

    @property
    def may_call_the_house(self) -> bool:
        """Whether the person may ask for house players to fill the empty seats now."""
        rematch_of_two = parties.earlier_match_id(self.party) and self.seats == 2
        return not (self.opponent or rematch_of_two)

    @classmethod
    def again(cls, seat: Seat) -> "PlayRequest":
        """Return a request for the same game against the same opponents.

        Until the match ends its opponents are a secret, so the request then names none.
        """
        match = seat.match
        others = [each.player for each in match.seats.select_related("player") if each != seat]
        if not (match.ended and others):
            return cls([match.game])
        if any(other.kind == Kind.HUMAN for other in others):
            # In a larger match, people who chose each other could gang up on the rest.
            rated = match.rated and len(others) == 1
            return cls([match.game], party=parties.for_rematch(match.pk), rated=rated)
        # A ticket names one opponent, and filler bots take the other seats.
        chosen = min(others, key=lambda each: (each.kind == Kind.BOT, each.policy == FILLER_POLICY))
        return cls.against([match.game], chosen)
