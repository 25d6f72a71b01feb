"""Renaming, and notifying, players that hold a name which the operator needs for a model."""

import logging
from functools import partial
from itertools import count
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.db import transaction
from django.http import HttpRequest

from agents.models import Player, Players
from agents.names import MAX_NAME_LENGTH

logger = logging.getLogger(__name__)

_ROOM_FOR_SUFFIXES = 25


def rivals_of(model: Player) -> Players:
    """Return the other players that hold the name which an operator's model is being given."""
    if Player.objects.filter(pk=model.pk, name=model.name).exists():
        return Player.objects.none()  # A name that it has already takes nobody's away.
    rivals = Player.objects.named_like(model.name).exclude(pk=model.pk)
    if own := next((each for each in rivals if each.is_operators), None):
        raise ValidationError(f"Your model {own.name} has that name, or one that looks like it.")
    return rivals


def make_way_for(model: Player) -> None:
    """Rename the model's rivals in all their versions. Call this in the transaction that saves it.

    They keep their matches and ratings, and a program can still connect under its old name.
    """
    renamed = rivals_of(model).with_other_versions().select_for_update().order_by("pk")
    stems: dict[int, str] = {}
    for player in list(renamed):
        stem = stems.setdefault(player.lineage, player.name[: MAX_NAME_LENGTH - _ROOM_FOR_SUFFIXES])
        player.former_name, player.rename_unseen = player.former_name or player.name, True
        player.name, player.slug = _free_name(stem, player.version), ""
        player.save()
        if not player.retired:
            transaction.on_commit(partial(_mail, player))


def announce(request: HttpRequest) -> dict[str, Any]:
    """Tell an owner of a new name on the next page that they open. This is a context processor."""
    if getattr(request, "user", None) and request.user.is_authenticated:
        for player in Player.objects.filter(owner=request.user.pk, rename_unseen=True):
            messages.warning(request, player.rename_notice)
            Player.objects.filter(pk=player.pk).update(rename_unseen=False)
    return {}


def _free_name(stem: str, version: int) -> str:
    suffix = f" v{version}" if version > 1 else ""
    names = (f"{stem} (unofficial{f' {n}' * (n > 1)}){suffix}" for n in count(1))
    return next(name for name in names if not Player.objects.named_like(name).exists())


def _mail(player: Player) -> None:
    address = (player.owner.email if player.owner else "") or player.email
    if "@" not in address:
        return
    try:
        send_mail("[Arena] Your player has a new name", player.rename_notice, None, [address])
    except (OSError, ValueError) as error:  # An address that was registered is never checked.
        logger.error("Mail about the new name of %s could not be sent. %r", player.name, error)
