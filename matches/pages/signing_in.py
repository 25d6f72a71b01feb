"""Middleware: a guest who signs in keeps their seat and their matches."""

from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import resolve_url
from django.template.defaultfilters import pluralize

from agents import people
from agents.models import Player
from matches.matchmaking.handing_over import hand_over
from matches.matchmaking.one_match import open_match_of

Handler = Callable[[HttpRequest], HttpResponseBase]


def carry_guest_over(get_response: Handler) -> Handler:
    """Return middleware that moves a guest's matches to the account that they sign in to.

    As middleware it sees every way of signing in: the form, a password reset and the admin.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        session = request.session
        # Signing in modifies the session. Other requests need not even load it.
        if session.modified and people.began_as_guest(session) and request.user.is_authenticated:
            match = open_match_of(_take_over(request))
            if match and response.get("Location") == resolve_url(settings.LOGIN_REDIRECT_URL):
                response["Location"] = match.get_absolute_url()
        return response

    return middleware


def _take_over(request: HttpRequest) -> Player:
    account = people.admit(request.session, request.user)
    guest = people.forget_guest(request.session)
    if guest and not (guest.banned or account.banned):
        moved = hand_over(guest, account)
        if moved.matches:
            count = f"{moved.matches} match{pluralize(moved.matches, 'es')}"
            text = f"Your account now has the {count} that you began as {guest.name}."
            if moved.left_ratings:
                text += " In games where your account was already rated, its rating stays as it is."
            messages.info(request, text)
    return account
