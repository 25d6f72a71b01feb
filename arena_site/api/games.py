"""The API route that lists the games."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from arena_games import catalog

router = Router(tags=["Games"])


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
    judged: bool
    turn_cap: int
    rules_version: int
    skills: dict[str, float]
    differences: list[str]


class GamesOut(Schema):
    items: list[GameOut]
    next: None = None


@router.get("/games", response=GamesOut)
def games(request: HttpRequest) -> Any:
    """Every game, on one page."""
    return {"items": list(catalog.games().values())}
