"""Showing a new token to its owner on a page that can be reloaded.

The site stores only the token's hash, so the token itself waits in an encrypted cookie.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from agents import credentials, ownership
from agents.models import Player

MINUTES_SHOWN = 10
_COOKIE = "new_token"


def issue_and_show(player: Player) -> HttpResponse:
    response = redirect(f"{player.owners_page}?show=token")
    response.set_cookie(
        _COOKIE,
        credentials.wrap(ownership.issue_token(player), _purpose(player)),
        max_age=MINUTES_SHOWN * 60,
        path=player.owners_page,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def recall(request: HttpRequest, player: Player) -> str:
    """The token that this browser was just given, unless it has since been replaced."""
    wrapped = request.COOKIES.get(_COOKIE, "")
    token = credentials.unwrap(wrapped, _purpose(player), MINUTES_SHOWN * 60)
    return token if credentials.hash_token(token) == player.token_hash else ""


def forget(response: HttpResponse, player: Player) -> None:
    response.delete_cookie(_COOKIE, player.owners_page)


def _purpose(player: Player) -> str:
    return f"token of player {player.pk}"
