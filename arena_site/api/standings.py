"""The API routes for boards. Both take every parameter of the leaderboard's page."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError

from agents.models import Kind
from arena_site.api.paging import MOST, Paging
from arena_site.api.parameters import OnlyOrHide, Text
from leaderboard import boards, listing
from leaderboard.listing import Listing
from leaderboard.maths import elo
from leaderboard.models import OPEN, Rating, Standing

router = Router(tags=["Players"])


class Named(Paging):
    kind: Kind | Literal["model", ""] | None = Field(None, description="model is remote or hosted.")
    name: Text | None = Field(None, description="Part of a name, in any case.")


class RankingIn(Named):
    limit: int = Field(500, ge=1, le=MOST, description=f"Items on a page, up to {MOST:,}.")
    board: Text = Field("", description="A game, overall, BalancedSubset-v0 or skill:<key>.")
    game: Text = Field("", description="An id, a family name or a number.")
    skill: Text = Field("", description="A skill's key, for its board.")
    subset: Text = Field("", description="Any value, for the balanced subset's board.")
    ladder: Text = OPEN
    rating: Literal["", "live", "history", "clean"] = ""
    clean: bool = Field(False, description="Without what others' errors handed to a player.")
    verified: bool | Literal[""] = Field(
        False, description="Only matches against house players and vouched owners."
    )
    standard: OnlyOrHide = ""
    small: OnlyOrHide = ""
    tools: OnlyOrHide = ""
    inactive: OnlyOrHide = ""

    def listing(self, *, live_by_default: bool) -> Listing:
        try:
            ladder = listing.find_ladder(self.ladder)
            board = listing.find_board(vars(self), ladder)
        except listing.NotFoundError as error:
            raise HttpError(404, str(error)) from None
        clean = self.clean or self.rating == "clean"
        may_be_live = board not in boards.combined() and not (clean or self.verified)
        if self.rating == "live" and not may_be_live:
            raise HttpError(422, "rating: live is for one game, and is neither clean nor verified.")
        live = self.rating == "live" or (live_by_default and may_be_live and not self.rating)
        return Listing(board, ladder, live, clean, bool(self.verified))

    def ranked(self, shown: Listing) -> dict[str, Any]:
        page = self.page(shown.rows().filter(listing.wanted(vars(self))), shown.order)
        for row in page["items"]:
            row.rank, row.best_rank, row.worst_rank = shown.ranks.get(row.player_id, (None,) * 3)
        return page | {"levels": [mark._asdict() for mark in shown.marks]}


class RankedOut(Schema):
    name: str
    slug: str = Field(validation_alias="player.slug")
    kind: str
    tools: bool = Field(validation_alias="player.tools", description="It plays with tools.")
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


class InElo(Schema):
    elo: float | None = Field(None, description="Points above the random bot, as the pages show.")
    elo_low: float | None = Field(None, description="The low end of its 95% interval.")
    elo_high: float | None = None
    anchored: bool | None = Field(None, description="If not, zero is its group's average.")


class RatingOut(RankedOut, InElo):
    game: str
    mu: float
    sigma: float
    cautious: float


class Place(Schema):
    section: int = Field(description="Compare within one. 0 to 2 are ranked, 3 to 5 provisional.")
    rank: int | None = Field(description="In its section. Filters do not change it.")
    best_rank: int | None
    worst_rank: int | None


class Fitted(InElo):
    lead: float | None = Field(None, description="Over House Random Bot, in log-odds.")
    lead_margin: float | None = Field(None, description="Half the lead's 95% interval.")
    credited: float | None = Field(None, description="Its matches, each as far as it counts.")
    games_played: int | None = Field(None, description="How many different games.")


class EntryOut(RankedOut, Place, Fitted):
    game: str
    mu: float | None = Field(description="Live TrueSkill. Null on a board that spans games.")
    sigma: float | None
    cautious: float


class LevelOut(Schema):
    name: str
    elo: float


class RatingsOut(Schema):
    items: list[EntryOut]
    levels: list[LevelOut]
    next: str | None


class StandingOut(RankedOut, Place, Fitted):
    connected: bool
    coverage: float


class StandingsOut(Schema):
    items: list[StandingOut]
    levels: list[LevelOut]
    next: str | None


def add_elo(ratings: Sequence[Rating], ladder: str) -> None:
    """Give live ratings the fields of `InElo`, from the same players' standings."""
    standings = Standing.objects.filter(
        ladder=ladder,
        board__in={rating.game for rating in ratings},
        player__in={rating.player_id for rating in ratings},
        clean_only=False,
        verified=False,
    )
    found = {(standing.board, standing.player_id): standing for standing in standings}
    for rating in ratings:
        for key in (*elo.KEYS, "anchored"):
            setattr(rating, key, getattr(found.get((rating.game, rating.player_id)), key, None))


@router.get("/leaderboard", response=RatingsOut)
def leaderboard(request: HttpRequest, query: Query[RankingIn]) -> Any:
    """One game's live ratings, best first, or another board with the live ratings beside it."""
    if not (query.game or query.board or query.skill or query.subset):
        raise HttpError(422, "game: give one, or else a board.")
    shown = query.listing(live_by_default=True)
    page = query.ranked(shown)
    if shown.live:
        add_elo(page["items"], shown.ladder.pk)
    else:
        players = [row.player_id for row in page["items"]]
        ratings = Rating.objects.filter(ladder=shown.ladder, game=shown.board, player__in=players)
        live = {player: skill for player, *skill in ratings.values_list("player", "mu", "sigma")}
        for row in page["items"]:
            row.game, (row.mu, row.sigma) = shown.board, live.get(row.player_id, (None, None))
    return page


@router.get("/standings", response=StandingsOut)
def standings(request: HttpRequest, query: Query[RankingIn]) -> Any:
    """A board as the pages show it: from the whole history, by section, and best first in each."""
    if query.rating == "live":
        raise HttpError(422, "rating: live ratings are at /api/v1/leaderboard.")
    return query.ranked(query.listing(live_by_default=False))
