"""Naming the site's judges. A rating holds for one panel, so a new one starts the ratings anew."""

import math
from collections.abc import Sequence

from django.db import transaction

from agents import judges
from agents.judges import judged_games
from agents.models import Panel, Player
from leaderboard import transferring
from leaderboard.models import OPEN, Ladder, Result, open_ladder
from matches import managed
from matches.models import Match


class PanelRefusedError(Exception):
    pass


@transaction.atomic
def appoint(models: Sequence[Player], daily_budget: float | None) -> list[Ladder]:
    """Make these models the site's panel, and archive the results of a different earlier panel.

    Returns the archives to which those results were moved. An infinite budget asks for unlimited
    spending.
    """
    _check(models, daily_budget)
    earlier, archives = judges.latest(), []
    if earlier and set(earlier.judges) == set(models):
        panel = earlier.panel
    else:
        archives = _archive(earlier.panel) if earlier else []
        panel = Panel.objects.create()
        panel.judges.set(models)
    panel.unlimited, panel.active = daily_budget == math.inf, True
    panel.daily_budget = None if panel.unlimited else daily_budget
    panel.save()
    judges.apply_default_budget()
    judges.forget()
    return archives


def dismiss() -> None:
    """Switch the panel off, so that no new judged match starts.

    Matches that have begun are still judged, and naming the same judges again keeps the ratings.
    """
    Panel.objects.update(active=False)
    judges.forget()


def _check(models: Sequence[Player], daily_budget: float | None) -> None:
    if not 1 <= len(models) <= judges.MOST_JUDGES:
        raise PanelRefusedError(f"A panel has 1 to {judges.MOST_JUDGES} judges.")
    for model in models:
        endpoint = model.endpoint
        if daily_budget is None and endpoint.settings.prices and not endpoint.settings.prices.free:
            raise PanelRefusedError(
                f"{model.name} costs money, so give the panel a --daily-budget."
            )
        has_no_ceiling = endpoint.may_cost_money and endpoint.settings.token_limit is None
        if has_no_ceiling and daily_budget != math.inf:
            raise PanelRefusedError(
                f"A budget needs a token limit. Give {model.name} --max-tokens with "
                "`arena add-model`."
            )


def _archive(panel: Panel) -> list[Ladder]:
    games, archives = judged_games(), []
    for ladder in (open_ladder(), *Ladder.objects.exclude(pk=OPEN)):
        if not Result.objects.filter(ladder=ladder, game__in=games).exists():
            continue
        if ladder.managed:
            if managed.manager().is_under_way(ladder):
                raise PanelRefusedError(
                    f"{ladder.name} is being judged by the present panel. Wait for its end."
                )
            continue
        if ladder.is_archive:
            continue
        name = f"{ladder.name[:70]}, judged by panel {panel.pk}"
        archive = transferring.archive_of(ladder, f"panel-{panel.pk}", name, games)
        Match.objects.ended().filter(ladder=ladder, game__in=games).update(ladder=archive)
        results = Result.objects.filter(ladder=ladder, game__in=games)
        transferring.move_results(results, ladder, archive)
        archives.append(archive)
    return archives
