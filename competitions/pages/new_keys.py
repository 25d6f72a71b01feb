"""Showing a team's new key, on the page that follows and to this browser only."""

from django.http import HttpRequest

from agents import credentials
from competitions.models import Team

MINUTES_SHOWN = 10
_SESSION_KEY = "new_team_key"
_PURPOSE = "team key"


def remember(request: HttpRequest, key: str) -> None:
    request.session[_SESSION_KEY] = credentials.wrap(key, _PURPOSE)


def recall(request: HttpRequest, team: Team) -> str:
    """Nothing once it is too old or has been replaced."""
    key = credentials.unwrap(request.session.get(_SESSION_KEY, ""), _PURPOSE, MINUTES_SHOWN * 60)
    return key if credentials.hash_token(key) == team.key_hash else ""


def forget(request: HttpRequest) -> None:
    request.session.pop(_SESSION_KEY, None)
