"""Showing a new token to its owner on a page that can be reloaded.

The site stores only the token's hash, so the token itself waits in an encrypted cookie.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from agents import credentials, ownership
from agents.models import Player
from arena_lib import double_clicks

MINUTES_SHOWN = 10
_COOKIE = "new_token"


def for_form(request: HttpRequest, model_name: str) -> str:
    """Return a new token, which is the same for both requests of a double click."""
    return credentials.new_token(double_clicks.secret_for(request, model_name))


def issue_and_show(player: Player, token: str) -> HttpResponse:
    ownership.replace_token(player, token)
    response = redirect(f"{player.owners_page}?show=token")
    response.set_cookie(
        _COOKIE,
        credentials.wrap(token, _purpose(player)),
        max_age=MINUTES_SHOWN * 60,
        path=player.owners_page,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def recall(request: HttpRequest, player: Player) -> str:
    """Return the token that this browser was just given, or "" if it has been replaced."""
    wrapped = request.COOKIES.get(_COOKIE, "")
    token = credentials.unwrap(wrapped, _purpose(player), MINUTES_SHOWN * 60)
    return token if credentials.hash_token(token) == player.token_hash else ""


def forget(response: HttpResponse, player: Player) -> None:
    response.delete_cookie(_COOKIE, player.owners_page)


def _purpose(player: Player) -> str:
    return f"token of player {player.pk}"
