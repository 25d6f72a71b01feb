"""People, who are known by their session."""

import secrets

from django.contrib.sessions.backends.base import SessionBase

from agents.models import Kind, Player

_SESSION_KEY = "player"


def visitor(session: SessionBase) -> Player | None:
    player_id = session.get(_SESSION_KEY)
    return Player.objects.filter(pk=player_id, kind=Kind.HUMAN).first() if player_id else None


def admit_guest(session: SessionBase) -> Player:
    player = Player.objects.create(name=f"Guest {secrets.token_hex(4)}", kind=Kind.HUMAN)
    session[_SESSION_KEY] = player.pk
    return player
