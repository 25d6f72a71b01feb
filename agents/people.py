"""People: guests, who are known by their session, and those with an account."""

import contextlib
import secrets

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import ValidationError

from agents.models import Kind, Player, Players
from agents.names import HUMANITY, clean_name, name_key

NAME_TAKEN = "Another player has that name, or one that looks like it."
_SESSION_KEY = "player"

User = AbstractBaseUser | AnonymousUser


def visitor(session: SessionBase, user: User) -> Player | None:
    return as_visitor(session, user).first()


def as_visitor(session: SessionBase, user: User) -> Players:
    """Return a queryset of the visitor's player, if any, for use inside another query."""
    if user.is_authenticated:
        return Player.objects.filter(kind=Kind.HUMAN, owner=user.pk)
    return _as_guest(session)


def admit(session: SessionBase, user: User, address: str = "") -> Player:
    """Return the visitor's player, creating it if need be.

    An account takes over the guest of its session.
    """
    if player := visitor(session, user):
        return player
    new = Player(name=f"Guest {secrets.token_hex(4)}", kind=Kind.HUMAN)
    player = _as_guest(session).first() or new
    if user.is_authenticated:
        player.owner_id = user.pk
        with contextlib.suppress(ValidationError):  # An admin's username was never checked.
            player.name, player.slug = free_name(user.get_username()), ""
    player.address = player.address or address
    player.save()
    if not user.is_authenticated:
        session[_SESSION_KEY] = player.pk
    return player


def began_as_guest(session: SessionBase) -> bool:
    return _SESSION_KEY in session


def forget_guest(session: SessionBase) -> Player | None:
    """Remove the guest from the session, and return it unless an account has taken it over."""
    guest = _as_guest(session).first()
    session.pop(_SESSION_KEY, None)
    return guest


def humanity() -> Player:
    """Return the player whose standings are pooled from every person's. It never takes a seat."""
    defaults = {"name": HUMANITY, "kind": Kind.HUMAN, "description": "All people together."}
    return Player.objects.get_or_create(key=name_key(HUMANITY), defaults=defaults)[0]


def free_name(name: str) -> str:
    name = clean_name(name)
    if Player.objects.named_like(name).exists():
        raise ValidationError(NAME_TAKEN)
    return name


def _as_guest(session: SessionBase) -> Players:
    player_id = session.get(_SESSION_KEY)
    guests = Player.objects.filter(kind=Kind.HUMAN, owner=None)
    return guests.filter(pk=player_id) if player_id else guests.none()
