"""What a remote model's program needs in order to play a run, and no match beyond it.

Tickets that no run wants go to the open ladder. So the program that the run's page shows asks
how many matches are waiting for it, plays those, and asks again.
"""

import time
from itertools import islice
from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from agents.models import Kind
from arena_games import catalog
from matches.models import Status
from tournaments.models import Contestant, Run
from tournaments.playing import assessments
from tournaments.playing.admission import still_playable
from tournaments.scheduling import growing

_ASSESSING_SECONDS = 25
AT_ONCE = 8
"""The most matches that a program queues for, so that a stop leaves few tickets for the ladder."""


def programs(request: HttpRequest, run: Run) -> list[dict[str, Any]]:
    """Return the values for each remote model's snippets, as Python literals."""
    site, found = request.build_absolute_uri("/").rstrip("/"), []
    for each in run.contestants.filter(player__kind=Kind.REMOTE).select_related("player"):
        games = run.terms.game_ids
        waiting = reverse("run_waiting", args=[run.pk, each.pk, _signature(each.pk)])
        values = {
            "games": games,
            "numbers": {game: catalog.games()[game].number for game in games},
            "name": each.player.name,
            "server": site,
            "socket": f"ws{site.removeprefix('http')}/ws",
            "waiting": site + waiting,
        }
        is_stock = all(game.endswith("-v0") for game in games)  # It asks for no other setting.
        literals = {key: repr(value) for key, value in values.items()}
        found.append(literals | {"model": each.player, "suits_stock_client": is_stock})
    return found


@never_cache
@require_GET
def waiting(request: HttpRequest, run_id: int, contestant_id: int, signature: str) -> JsonResponse:
    """Answer with the number of matches that the model should queue for now."""
    if not constant_time_compare(signature, _signature(contestant_id)):
        raise Http404
    contestant = get_object_or_404(Contestant, run=run_id, pk=contestant_id)
    run, count = contestant.run, 0
    if run.is_live:
        count = _count_waiting(contestant)
        if not count and not run.under_way().filter(match__ended_at=None).exists():
            # An adaptive suite's next round may be unscheduled, or be scheduled just now.
            _wait_until_precision_is_known(run)
            count = min(AT_ONCE, growing.count_next(run)) or _count_waiting(contestant)
    return JsonResponse(count, safe=False)


def _wait_until_precision_is_known(run: Run) -> None:
    """Wait a while for pending assessments, which may decide whether there is another round."""
    give_up_at = time.monotonic() + _ASSESSING_SECONDS
    while run.terms.precision and assessments.lacking(run).exists():
        if time.monotonic() > give_up_at:
            return
        time.sleep(0.2)


def _count_waiting(contestant: Contestant) -> int:
    run = contestant.run
    out = set(run.contestants.filter(given_up=True).values_list("name", flat=True))
    left = still_playable(run).filter(Q(match=None) | Q(match__status=Status.VOID))
    lineups = left.values_list("lineup", flat=True)
    own = (each for each in lineups if contestant.name in each and out.isdisjoint(each))
    return len(list(islice(own, AT_ONCE)))


def _signature(contestant_id: int) -> str:
    return salted_hmac(__name__, str(contestant_id), algorithm="sha256").hexdigest()[:16]
