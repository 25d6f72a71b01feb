"""The lock under which an organiser's act reads a competition and changes it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction

from competitions.models import Competition

Precondition = Callable[[], None]
"""A check that raises an error if an act should not go ahead, as when its page was stale."""


def unconditional() -> None:
    """Let the act go ahead, whatever the state."""


@contextmanager
def locked(competition: Competition, precondition: Precondition = unconditional) -> Iterator[None]:
    """Start a transaction in which no other act, pairing or change of phase can interfere.

    The competition is reloaded, and then the precondition is checked.
    """
    with transaction.atomic():
        competition.refresh_from_db(
            from_queryset=Competition.objects.select_for_update(no_key=True)
        )
        vars(competition).pop("definition", None)
        list(competition.phases.select_for_update(no_key=True).values_list("pk"))
        precondition()
        yield
