"""Players whom a competition or a run pairs, in place of the site.

Both sit above this app, so `ARENA_LADDER_MANAGER` and `ARENA_RUN_PAIRING` name their modules.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

from django.conf import settings

from agents.models import Player
from leaderboard.models import Ladder
from matches.models import Ticket


class Manager(Protocol):
    def ladder_for(self, player: Player) -> Ladder:
        """Where an entered player queues. Raises `QueueRefusedError` if it may not now."""

    def pair(self, tickets: Sequence[Ticket]) -> None:
        """Start matches from the waiting tickets of entered players."""

    def is_under_way(self, ladder: Ladder) -> bool:
        """Whether its phase has opened, and not yet closed."""

    def keep_time(self) -> None:
        """Act on whatever is due. Every web process calls this each second."""


def manager() -> Manager:
    return cast(Manager, import_module(settings.ARENA_LADDER_MANAGER))


def pair_for_runs(tickets: Sequence[Ticket]) -> list[Ticket]:
    """Start the matches of runs that wait for these tickets' players. Return the other tickets."""
    return cast(list[Ticket], import_module(settings.ARENA_RUN_PAIRING).pair(tickets))
