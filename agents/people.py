"""People: guests, who are known by their session, and those with an account."""

import contextlib
import secrets

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import ValidationError

from agents.models import Kind, Player
from agents.names import HUMANITY, clean_name, name_key

_SESSION_KEY = "player"

User = AbstractBaseUser | AnonymousUser


def visitor(session: SessionBase, user: User) -> Player | None:
    people = Player.objects.filter(kind=Kind.HUMAN)
    if user.is_authenticated:
        return people.filter(owner=user.pk).first()
    return _guest(session)


def admit(session: SessionBase, user: User, address: str = "") -> Player:
    """The visitor's player, made if need be. An account takes over the guest of its session."""
    if player := visitor(session, user):
        return player
    player = _guest(session) or Player(name=f"Guest {secrets.token_hex(4)}", kind=Kind.HUMAN)
    if user.is_authenticated:
        player.owner_id = user.pk
        with contextlib.suppress(ValidationError):  # An admin's username was never checked.
            player.name, player.slug = free_name(user.get_username()), ""
    player.address = player.address or address
    player.save()
    session[_SESSION_KEY] = player.pk
    return player


def humanity() -> Player:
    """It takes no seat: its standings are pooled from every person's."""
    defaults = {"name": HUMANITY, "kind": Kind.HUMAN, "description": "All people together."}
    return Player.objects.get_or_create(key=name_key(HUMANITY), defaults=defaults)[0]


def free_name(name: str) -> str:
    name = clean_name(name)
    if Player.objects.filter(key=name_key(name)).exists():
        raise ValidationError("Another player has that name.")
    return name


def _guest(session: SessionBase) -> Player | None:
    player_id = session.get(_SESSION_KEY)
    guests = Player.objects.filter(kind=Kind.HUMAN, owner=None)
    return guests.filter(pk=player_id).first() if player_id else None
