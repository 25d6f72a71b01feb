"""Erasing the key and extra headers of a retired model, as soon as no match needs them."""

from django.db import transaction

from agents import judges
from agents.judges import judged_games
from agents.models import Endpoint
from matches.models import Match, Seat, Ticket

_NO_SECRETS = {"sealed_key": "", "sealed_headers": ""}


def erase_keys() -> None:
    """Erase the keys of all retired models, except those that still play a match or judge."""
    holding = Endpoint.objects.filter(player__retired=True).exclude(**_NO_SECRETS)
    if not (models := set(holding.values_list("pk", flat=True))):
        return
    for model in models - _judges_at_work():
        with transaction.atomic():
            # Both of these wait for a pairing in progress, so that its match is found below.
            list(Endpoint.objects.select_for_update().filter(pk=model))
            Ticket.objects.filter(player=model, match=None).delete()
            if not Seat.objects.filter(player=model, ended_at=None, match__ended_at=None).exists():
                holding.filter(pk=model).update(**_NO_SECRETS)


def _judges_at_work() -> set[int]:
    """Return the ids of the panel's judges, unless it is switched off and has nothing to judge."""
    bench = judges.latest()
    unjudged = Match.objects.open().from_the_queue().filter(game__in=judged_games())
    if bench and (bench.panel.active or unjudged.exists()):
        return {judge.pk for judge in bench.judges}
    return set()
