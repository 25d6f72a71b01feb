"""The read API."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI, Query, Schema
from ninja.errors import HttpError

from games import catalog
from leaderboard.models import Rating
from matches import transcripts
from matches.models import Match

PAGE_SIZE = 500

api = NinjaAPI(title="Arena", version="1", docs_url=None)


class GameOut(Schema):
    id: str
    family: str
    number: int
    min_players: int
    max_players: int
    seats: int
    ranked: bool
    unranked_because: str
    description: str
    move_format: str
    teams: bool
    talk: bool
    hidden: bool
    turn_cap: int
    rules_version: int
    skills: dict[str, float]
    differences: list[str]


class GamesOut(Schema):
    items: list[GameOut]
    next: None = None


class StandingOut(Schema):
    name: str
    kind: str
    mu: float
    sigma: float
    games: int
    wins: int
    draws: int
    losses: int


class StandingsOut(Schema):
    items: list[StandingOut]
    next: str | None


class SeatOut(Schema):
    seat: int
    name: str | None
    kind: str | None
    role: str | None
    reward: float | None
    outcome: str | None
    left: str | None


class MoveOut(Schema):
    seat: int
    reply: str | None
    action: str
    invalid: str | None


class MatchOut(Schema):
    id: int
    game: str
    rules_version: int
    status: str
    rated: bool
    clean: bool | None
    reason: str | None
    seed: int | None
    seats: list[SeatOut]
    moves: list[MoveOut]


@api.get("/games", response=GamesOut)
def games(request: HttpRequest) -> Any:
    return {"items": list(catalog.games().values())}


@api.get("/leaderboard", response=StandingsOut)
def leaderboard(
    request: HttpRequest, game: str, cursor: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Any:
    try:
        ratings = Rating.objects.standings(catalog.find(game).id)
    except catalog.UnknownGameError as error:
        raise HttpError(404, str(error)) from None
    page = list(ratings[cursor : cursor + PAGE_SIZE + 1])
    more = len(page) > PAGE_SIZE
    return {"items": page[:PAGE_SIZE], "next": str(cursor + PAGE_SIZE) if more else None}


@api.get("/matches/{int:match_id}", response=MatchOut)
def match(request: HttpRequest, match_id: int) -> Any:
    return transcripts.for_public(get_object_or_404(Match.objects.public(), pk=match_id))
