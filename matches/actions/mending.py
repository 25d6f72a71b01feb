"""Saving a hosted model's corrected settings, and undoing what the broken ones caused."""

from django.db import transaction

from agents import ownership
from agents.models import Endpoint, Player
from matches.actions import ending
from matches.models import Left

NEVER_ANSWERED = "A model's settings were wrong, so it never made a move. The match does not count."


def save_correction(endpoint: Endpoint) -> tuple[Player, int]:
    """Save new settings that have been checked, and end a pause that the old ones caused.

    Returns the version that plays on, and how many matches were voided.
    """
    with transaction.atomic():
        player = ownership.revise(endpoint)
        if player.paused_by_failures:
            ownership.resume(player)
    if lost := _lost_without_a_move(player):
        ending.annul(*lost, reason=NEVER_ANSWERED)
    return player, len(lost)


def _lost_without_a_move(player: Player) -> list[int]:
    """Return the ids of the matches that a model lost to endpoint failures before it ever played.

    They say nothing about its play. A larger match went on without it, so that one is left out.
    """
    if ownership.has_played(player):
        return []
    failed = player.seats.filter(left=Left.FAILED, stand_in=None).exclude(outcome="")
    return list(failed.values_list("match_id", flat=True))
