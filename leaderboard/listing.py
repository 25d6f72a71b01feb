"""A board as it is shown: its rows, their order and their ranks. Pages and the API share it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone

from agents.models import Kind, Player
from agents.names import name_key
from arena_games import catalog
from arena_games.game import Game
from leaderboard import boards, levels
from leaderboard.maths.ranks import Ranks, ranks_of
from leaderboard.models import OPEN, Ladder, Rating, Standing, open_ladder
from leaderboard.rules import FIRST_PROVISIONAL, PROVISIONAL_MATCHES, UNLINKED

INACTIVE_AFTER = timedelta(days=30)
KINDS = {"model": [Kind.REMOTE, Kind.HOSTED]} | {kind.value: [kind] for kind in Kind}


class NotFoundError(Exception):
    pass


@dataclass(frozen=True)
class Listing:
    """A board on a ladder, with the choice of rating and view.

    The default is what every page shows: Overall, fitted to the open ladder's whole history.
    """

    board: str = boards.OVERALL
    ladder: Ladder = field(default_factory=open_ladder)
    live: bool = False
    """Whether it lists one game's live TrueSkill ratings.

    Those have no clean or verified view, and rate each copy of a bot separately.
    """
    clean: bool = False
    verified: bool = False

    @property
    def spanning(self) -> Mapping[str, boards.Board]:
        """The ladder's boards that span games."""
        return boards.combined(*self.ladder.games)

    @property
    def game(self) -> Game | None:
        return catalog.games().get(self.board)

    @property
    def games(self) -> list[str]:
        """The games whose matches count on this board."""
        return list(self.weights)

    @property
    def weights(self) -> dict[str, float]:
        spanning = self.spanning.get(self.board)
        return dict(spanning.weights) if spanning else {self.board: 1}

    @cached_property
    def marks(self) -> list[levels.Mark]:
        """The levels' ratings on this board, in Elo points."""
        return levels.marks(self.weights)

    @property
    def title(self) -> str:
        return self.spanning[self.board].title if self.board in self.spanning else self.board

    @property
    def query(self) -> str:
        """The query string that selects this board, on a page or in the API."""
        asked = {
            "board": self.board,
            "ladder": "" if self.ladder.is_open else self.ladder.pk,
            "rating": "live" if self.live else "clean" * self.clean,
            "verified": "true" * self.verified,
        }
        return urlencode({key: value for key, value in asked.items() if value})

    def query_with(self, filters: Mapping[str, str]) -> str:
        """Return the query string for this board with these filters on its rows."""
        return f"{self.query}&{urlencode(filters)}" if filters else self.query

    @property
    def match_filters(self) -> dict[str, str]:
        """The query parameters that select this board's matches, at `/matches/` and in exports."""
        asked = {
            "board" if self.board in self.spanning else "game": self.board,
            "ladder": self.ladder.pk,
            "rating": "clean" * self.clean,
            "verified": "true" * self.verified,
        }
        return {key: value for key, value in asked.items() if value}

    @property
    def order(self) -> dict[str, type]:
        """The fields that sort its rows, with their types."""
        return {"section": int, "-cautious" if self.live else "-rating": float, "player_id": int}

    def rows(self) -> QuerySet[Any]:
        rows = self._ratings() if self.live else self._standings().filter(board=self.board)
        return rows.filter(player__banned=False).select_related("player").order_by(*self.order)

    @cached_property
    def ranks(self) -> dict[int, Ranks]:
        """The ranks of the players who have one. A filter changes nobody's rank."""
        ranked = self.rows().filter(section__lt=FIRST_PROVISIONAL)
        return ranks_of(list(ranked.values_list("player", "section", "low", "high")))

    def _standings(self) -> QuerySet[Standing]:
        view = {"clean_only": self.clean, "verified": self.verified}
        return Standing.objects.filter(ladder=self.ladder, **view)

    def _ratings(self) -> QuerySet[Any]:
        """Return the live ratings, with a separate section for players with unmeasured opponents.

        TrueSkill trusts every opponent, so the full fit is used to tell which players those are.
        """
        ratings = Rating.objects.standings(self.board, self.ladder.pk)
        ratings = ratings.exclude(player__policy__in=levels.of_game(self.board))
        little_credit = Q(credited__lt=PROVISIONAL_MATCHES) & Q(credited__lt=F("games") / 2.0)
        doubted = self._standings().filter(
            little_credit | Q(section=UNLINKED), board=self.board, player=OuterRef("player")
        )
        return ratings.annotate(
            section=Case(When(Exists(doubted), then=FIRST_PROVISIONAL), default=0)
        )


def find_ladder(slug: str) -> Ladder:
    if slug in ("", OPEN):
        return open_ladder()
    if slug.isprintable() and (ladder := Ladder.objects.of_the_site().filter(pk=slug).first()):
        return ladder
    raise NotFoundError(f"Unknown ladder {slug!r:.120}.")


def find_board(asked: Mapping[str, Any], ladder: Ladder) -> str:
    """Return the name of the board that the parameters ask for, or raise `NotFoundError`.

    `board` can name any board. `game`, `skill` and `subset` are more readable aliases.
    """
    name = asked.get("board") or asked.get("game") or boards.OVERALL
    if asked.get("skill"):
        name = boards.skill_board(asked["skill"])
    elif asked.get("subset"):
        name = catalog.BALANCED_SUBSET_ID
    spanning = boards.combined(*ladder.games)
    try:
        return name if name in spanning else catalog.find(name).id
    except catalog.UnknownGameError as error:
        if name.isprintable() and Rating.objects.filter(game=name).exists():
            return name  # It has left the catalog.
        if asked.get("game") == name:
            raise NotFoundError(str(error)) from None
        raise NotFoundError(
            f"Unknown board {name!r:.120}. Give a game, or one of {', '.join(spanning)}."
        ) from None


def wanted(asked: Mapping[str, Any]) -> Q:
    """Return the condition that these validated filters put on a board's rows.

    `standard`, `small`, `tools` and `inactive` take "only" or "hide".
    """
    found = Q(player__in=Player.objects.filter(own)) if (own := wanted_players(asked)) else Q()
    if asked.get("inactive"):
        inactive = Q(played_at__lt=timezone.now() - INACTIVE_AFTER) | Q(player__retired=True)
        found &= inactive if asked["inactive"] == "only" else ~inactive
    return found


def wanted_players(asked: Mapping[str, Any]) -> Q:
    """Return the condition that validated filters put on players.

    It ignores `inactive`, which depends on the board.
    """
    found = Q()
    if asked.get("name"):
        found &= Q(key__contains=name_key(asked["name"]))
    if asked.get("kind"):
        found &= Q(kind__in=KINDS[asked["kind"]])
    for trait in ("standard", "small", "tools"):
        if asked.get(trait):
            found &= Q(**{trait: asked[trait] == "only"})
    return found
