"""Players, and how they rank."""

from datetime import datetime
from typing import Any

from django.db.models import Q
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError

from agents.models import Kind, Player
from agents.names import name_key
from arena_site.api.paging import MOST, Paging
from arena_site.api.parameters import Text
from leaderboard import boards
from leaderboard.models import Rating, Standing
from matches.selection import UnknownNameError, find_game

router = Router(tags=["Players"])


class PlayersIn(Paging):
    kind: Kind | None = None
    name: Text | None = Field(None, description="Part of a name, in any case.")

    def wanted(self, path: str = "") -> Q:
        lookups = {"kind": self.kind, "key__contains": name_key(self.name or "")}
        return Q(**{path + lookup: value for lookup, value in lookups.items() if value})


class RankingIn(PlayersIn):
    limit: int = Field(500, ge=1, le=MOST, description=f"Items on a page, up to {MOST:,}.")


class LeaderboardIn(RankingIn):
    game: Text = Field(description="An id, a family name or a number.")


class StandingsIn(RankingIn):
    board: Text = Field(
        boards.OVERALL, description="A game, overall, BalancedSubset-v0 or skill:<key>."
    )
    clean: bool = Field(False, description="Without what others' errors handed to a player.")


class RankedOut(Schema):
    name: str
    slug: str = Field(validation_alias="player.slug")
    kind: str
    rating: float
    low: float
    high: float
    provisional: bool
    games: int
    wins: int
    draws: int
    losses: int
    errors_caused: int
    errors_witnessed: int
    win_rate: float | None
    error_rate: float | None
    seconds_a_move: float | None
    cost_a_match: float | None
    played_at: datetime | None


class RatingOut(RankedOut):
    game: str
    mu: float
    sigma: float


class RatingsOut(Schema):
    items: list[RatingOut]
    next: str | None


class StandingOut(RankedOut):
    connected: bool
    coverage: float


class StandingsOut(Schema):
    items: list[StandingOut]
    next: str | None


class PlayerOut(Schema):
    name: str
    slug: str
    kind: str
    description: str
    version: int
    small: bool
    standard: bool
    retired: bool
    created_at: datetime


class PlayersOut(Schema):
    items: list[PlayerOut]
    next: str | None


class RatedPlayerOut(PlayerOut):
    ratings: list[RatingOut]

    @staticmethod
    def resolve_ratings(player: Player) -> list[Rating]:
        return list(player.rating_set.filter(games__gt=0).order_by("game"))


@router.get("/leaderboard", response=RatingsOut)
def leaderboard(request: HttpRequest, query: Query[LeaderboardIn]) -> Any:
    """The live ratings in one game, best first, provisional players included."""
    ratings = Rating.objects.standings(find_game(query.game)).filter(query.wanted("player__"))
    return query.page(ratings, {"-cautious": float, "id": int})


@router.get("/standings", response=StandingsOut)
def standings(request: HttpRequest, query: Query[StandingsIn]) -> Any:
    """A board as last worked out from the whole history, best first, unconnected players last."""
    rows = Standing.objects.filter(
        query.wanted("player__"), board=_find_board(query.board), clean_only=query.clean
    )
    order = {"-connected": bool, "-cautious": float, "id": int}
    return query.page(rows.select_related("player"), order)


@router.get("/players", response=PlayersOut)
def players(request: HttpRequest, query: Query[PlayersIn]) -> Any:
    """Every player, oldest first."""
    return query.page(Player.objects.listed().filter(query.wanted()), {"id": int})


@router.get("/players/{slug}", response=RatedPlayerOut)
def player(request: HttpRequest, slug: str) -> Any:
    """A player and its rating in each game that it has played."""
    if slug.isprintable() and (found := Player.objects.listed().filter(slug=slug).first()):
        return found
    raise HttpError(404, f"No player has the slug {slug!r:.120}.")


def _find_board(name: str) -> str:
    try:
        return name if name in boards.combined() else find_game(name)
    except UnknownNameError:
        others = ", ".join(boards.combined())
        raise HttpError(404, f"Unknown board {name!r}. Give a game, or one of {others}.") from None
