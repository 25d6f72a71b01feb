"""The API routes for players."""

from datetime import datetime
from typing import Any

from django.db.models import Q
from django.http import HttpRequest
from ninja import Query, Router, Schema
from ninja.errors import HttpError

from agents.models import Player
from agents.names import name_key
from arena_site.api.standings import Named, RatingOut, add_elo
from leaderboard.listing import KINDS
from leaderboard.models import OPEN, Rating

router = Router(tags=["Players"])


class PlayersIn(Named):
    def wanted(self) -> Q:
        lookups = {
            "kind__in": KINDS.get(self.kind or ""),
            "key__contains": name_key(self.name or ""),
        }
        return Q(**{lookup: value for lookup, value in lookups.items() if value})


class PlayerOut(Schema):
    name: str
    slug: str
    kind: str
    description: str
    version: int
    small: bool
    tools: bool
    standard: bool
    has_standard_prompt: bool | None
    retired: bool
    banned: bool
    created_at: datetime


class PlayersOut(Schema):
    items: list[PlayerOut]
    next: str | None


class RatedPlayerOut(PlayerOut):
    ratings: list[RatingOut]

    @staticmethod
    def resolve_ratings(player: Player) -> list[Rating]:
        ratings = list(player.rating_set.filter(ladder=OPEN, games__gt=0).order_by("game"))
        add_elo(ratings, OPEN)
        return ratings


@router.get("/players", response=PlayersOut)
def players(request: HttpRequest, query: Query[PlayersIn]) -> Any:
    """Every player, oldest first."""
    listed = Player.objects.listed().select_related("endpoint")
    return query.page(listed.filter(query.wanted()), {"id": int})


@router.get("/players/{slug}", response=RatedPlayerOut)
def player(request: HttpRequest, slug: str) -> Any:
    """A player and its live rating in each game that it has played on the open ladder."""
    if slug.isprintable() and (found := Player.objects.listed().filter(slug=slug).first()):
        return found
    raise HttpError(404, f"No player has the slug {slug!r:.120}.")
