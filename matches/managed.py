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
        """Return the ladder on which an entry queues now, or raise `QueueRefusedError`."""

    def pair(self, tickets: Sequence[Ticket]) -> None:
        """Start matches from the waiting tickets of entered players."""

    def is_under_way(self, ladder: Ladder) -> bool:
        """Return whether the ladder's phase has opened, and not yet closed."""

    def keep_time(self) -> None:
        """Do whatever is due in competitions. The leader calls this about once a second."""


def manager() -> Manager:
    return cast(Manager, import_module(settings.ARENA_LADDER_MANAGER))


def pair_for_runs(tickets: Sequence[Ticket]) -> list[Ticket]:
    """Start the matches of runs that wait for these tickets' players. Return the other tickets."""
    return cast(list[Ticket], import_module(settings.ARENA_RUN_PAIRING).pair(tickets))
