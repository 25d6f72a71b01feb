"""The next fixtures of a suite that chooses them as it goes, within what its cap still buys."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

from django.db.models import Sum

from agents.hosting.charges import CHARGE
from arena_games.referee import searchers
from arena_games.yardstick import scoring
from arena_games.yardstick.suites import Deal
from arena_lib import priority
from tournaments import queries
from tournaments.analysis import estimates, scores, units
from tournaments.models import Fixture, Run
from tournaments.playing import contestants, spending
from tournaments.scheduling import deals, schedules


def count_next(run: Run) -> int:
    """Return how many matches the run's next round has, if its cap can pay for them."""
    return len(_fixtures_of(run, _next_deals(run, within_the_cap=False)))


def next_round(run: Run) -> list[Fixture]:
    """Return the run's next fixtures, unsaved, or none if it is over or its money has run out."""
    profile, fixtures = run.terms, _fixtures_of(run, _next_deals(run, within_the_cap=True))
    if profile.suite_kind == "positions":
        with priority.waiting(), ThreadPoolExecutor(searchers.COUNT) as pool:
            list(pool.map(lambda fixture: _draw_position(fixture, profile.turns), fixtures))
    return fixtures


def _fixtures_of(run: Run, dealt: list[Deal]) -> list[Fixture]:
    profile, number = run.terms, last.round + 1 if (last := run.fixtures.last()) else 1
    names = {each.bot: each.name for each in profile.profiles[1:]}
    named = (deal._replace(opponent=names.get(deal.opponent, "")) for deal in dealt)
    return [fixture for deal in named for fixture in schedules.against(profile, deal, number)]


def _draw_position(fixture: Fixture, horizon: int) -> None:
    fixture.position, seat = searchers.for_runs_and_reviews.draw_position(
        deals.setup_of(fixture, horizon)
    )
    fixture.lineup.insert(seat, fixture.lineup.pop(0))


def _next_deals(run: Run, *, within_the_cap: bool) -> list[Deal]:
    if not run.grows:
        return []
    suite, cap = run.terms.suite, run.terms.budget_usd
    dealt = set(run.fixtures.values_list("game", "unit"))
    played = Counter(game for game, _ in dealt)
    records = scores.records_of(units.counted_units(run), run.terms)
    seen = scoring.evidence(suite, records)
    wanted = suite.next_deals(played, seen)
    # The suites from before arena-eval-3 stop at their cap and are resumed, as they always have.
    if cap is None or suite.kind == "in-turn" or not (within_the_cap and wanted):
        return wanted
    first = _deals_to_price(run)
    shortest = min(wanted, key=lambda deal: estimates.calls_of(first[deal.game], run.terms))
    if (costs := _costs_of_a_deal(run, first, played)) is None:
        return [shortest]
    money = cap - spending.spent_by(run) - _max_call_cost(run)
    return suite.next_deals(played, seen, costs, max(0, money)) or [shortest] * (not dealt)


def _deals_to_price(run: Run) -> dict[str, list[Fixture]]:
    opponent = run.terms.names[-1]
    return {g: schedules.against(run.terms, Deal(g, 1, opponent), 1) for g in run.terms.game_ids}


def _costs_of_a_deal(
    run: Run, first: dict[str, list[Fixture]], played: Counter[str]
) -> dict[str, float] | None:
    """Return what a deal of each game has cost, or else should. None if nothing says so yet."""
    profile, games = run.terms, dict(run.fixtures.values_list("match", "game"))
    calls = run.calls.exclude(match_id=None).exclude(seconds=None).order_by()
    spent: dict[str, float] = defaultdict(float)
    for match, cost in calls.values_list("match_id").annotate(charge=Sum(CHARGE)):
        spent[games.get(match, "")] += cost or 0
    a_call = sum(spent.values()) / count if (count := calls.count()) else None
    if a_call is None and (played or profile.profiles[0].remote or profile.profiles[0].bot):
        a_call = 0
    costs, endpoint_of = {}, contestants.endpoints_of(run)
    for game, fixtures in first.items():
        by_prices = estimates.costs_of(fixtures, endpoint_of, profile).get(profile.names[0])
        if played[game]:
            costs[game] = spent[game] / played[game]
        elif by_prices is not None:
            costs[game] = by_prices
        elif a_call is not None:
            costs[game] = a_call * estimates.calls_of(fixtures, profile)
        else:
            return None
    return costs


def _max_call_cost(run: Run) -> float:
    """Return the most that one call can cost, which the cap must always have left."""
    own = queries.contestant(run, run.terms.names[0])
    prices, tokens = own.settings.prices, own.settings.token_limit or own.token_limit or 0
    return own.settings.max_turn_usd or (tokens * prices.output / 10**6 if prices else 0)
