"""Making a team's key for a form, and showing it on the page that follows, to this browser only."""

from django.http import HttpRequest

from agents import credentials, team_keys
from arena_lib import double_clicks
from competitions.models import Team

MINUTES_SHOWN = 10
_SESSION_KEY = "new_team_keys"
_PURPOSE = "team key"


def for_form(request: HttpRequest, team_name: str) -> str:
    """Return a new key, which is the same each time that this user sends this copy of the form."""
    return team_keys.new(double_clicks.secret_for(request, team_name))


def remember(request: HttpRequest, team: Team, key: str) -> None:
    """Keep the key beside those of other teams, which an organiser may not have copied yet."""
    recent = {pk: wrapped for pk, wrapped in _kept(request).items() if _unwrap(wrapped)}
    request.session[_SESSION_KEY] = recent | {str(team.pk): credentials.wrap(key, _PURPOSE)}


def recall(request: HttpRequest, team: Team) -> str:
    """Return the team's key, or nothing once it is too old or has been replaced."""
    key = _unwrap(_kept(request).get(str(team.pk), ""))
    return key if credentials.hash_token(key) == team.key_hash else ""


def forget(request: HttpRequest, team: Team) -> None:
    others = {pk: wrapped for pk, wrapped in _kept(request).items() if pk != str(team.pk)}
    request.session[_SESSION_KEY] = others


def _kept(request: HttpRequest) -> dict[str, str]:
    return dict(request.session.get(_SESSION_KEY, {}))


def _unwrap(wrapped: str) -> str:
    return credentials.unwrap(wrapped, _PURPOSE, MINUTES_SHOWN * 60)
