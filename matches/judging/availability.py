"""Which judged games can start now."""

import time
from functools import lru_cache

from django.db.models import Count

from agents import judges
from agents.judges import judged_games
from arena_games import catalog
from matches.models import Match

NO_PANEL = "{} needs a model as its judge, and this site has not named one."
NO_MONEY = "{} needs the judges, whose budget for today is spoken for."


def closed_games() -> dict[str, str]:
    """Return why each judged game that cannot start now is closed. The answer is briefly cached."""
    bench = judges.active_panel()
    terms = bench and (bench.panel.pk, bench.panel.daily_budget)
    return _closed(terms, time.monotonic() // judges.REUSE_SECONDS)


@lru_cache(maxsize=1)
def _closed(terms: object, moment: float) -> dict[str, str]:
    """Return the reasons for `closed_games`. The arguments serve only as the cache key.

    Money is set aside for every judged match in progress, so that each gets its verdict.
    """
    games, bench = {game: catalog.games()[game] for game in judged_games()}, judges.active_panel()
    if bench is None:
        return {name: NO_PANEL.format(game.title) for name, game in games.items()}
    if bench.panel.daily_budget is None:
        return {}
    costs = {name: bench.cost_of_a_match(game) for name, game in games.items()}
    playing = Match.objects.open().from_the_queue().filter(game__in=games).values_list("game")
    promised = sum(costs[game] * count for game, count in playing.annotate(Count("id")))
    left = bench.panel.daily_budget - judges.spent_today(bench.panel) - promised
    return {name: NO_MONEY.format(game.title) for name, game in games.items() if costs[name] > left}
