"""What a run's matches are likely to cost, before they are played."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from django.db.models import Count, Sum

from agents.models import Endpoint
from arena_games import catalog, prompts
from arena_games.prompts import samples
from tournaments.config.profiles import Profile
from tournaments.models import Fixture

EndpointOf = Callable[[str, str | None], Endpoint]
"""Gives a model's endpoint, by its name and for a game. Its player's calls refine the estimate."""

CHARACTERS_A_TOKEN = 2.5
"""Between the 4 of prose and the 1.6 of a board."""
REPLY_TOKENS = 300
CALLS_TO_REVISE = 10
"""The estimate is made again once each model has had this many calls in matches."""


def costs_of(
    fixtures: Sequence[Fixture], endpoint_of: EndpointOf, profile: Profile
) -> dict[str, float | None]:
    """For each model, from the prompts of one match between bots. None where it cannot be known.

    Once a model has made calls, they give the length of its replies and its tokeniser's rate.
    """
    turns, judges = profile.turns, [judge.name for judge in profile.judges]
    seats = Counter((name, fixture.game) for fixture in fixtures for name in fixture.lineup if name)
    costs = _judges_costs(fixtures, endpoint_of, judges)
    for (name, game), matches in seats.items():
        if profile.named(name).agent:
            costs[name] = None
        if not profile.named(name).model:
            continue
        endpoint, so_far = endpoint_of(name, game), costs.get(name, 0.0)
        rates = _rates(endpoint)
        if so_far is None or rates is None or not catalog.games()[game].bots:
            costs[name] = None
            continue
        sizes, (a_character, a_reply) = _prompt_sizes(game, turns, endpoint.settings.style), rates
        a_table = sum(sizes) * a_character + len(sizes) * a_reply
        costs[name] = so_far + matches * a_table / catalog.games()[game].seats
    return costs


def _judges_costs(
    fixtures: Sequence[Fixture], endpoint_of: EndpointOf, judges: Sequence[str]
) -> dict[str, float | None]:
    """With every ballot at its full length."""
    asked = [each for fixture in fixtures if (each := catalog.games()[fixture.game].judging)]
    ballots = sum(each.ballots for each in asked)
    characters = sum(each.ballots * each.characters for each in asked)
    costs: dict[str, float | None] = {}
    for name in judges if asked else ():
        rates = _rates(endpoint_of(name, None))
        costs[name] = characters * rates[0] + ballots * rates[1] if rates else None
    return costs


def _rates(endpoint: Endpoint) -> tuple[float, float] | None:
    """USD for a character of a prompt, and for a reply."""
    prices, limit = endpoint.settings.prices, endpoint.settings.token_limit
    input_price = prices.input / 10**6 if prices else 0
    calls = endpoint.player.calls.filter(cost__isnull=False, prompt_tokens__isnull=False, error="")
    sums = {name: Sum(name) for name in ("cost", "prompt_tokens", "prompt_length")}
    real = calls.exclude(match_id=None).exclude(prompt_length=None).aggregate(n=Count("id"), **sums)
    if real["n"]:
        reading = min(real["prompt_tokens"] * input_price, real["cost"])
        return reading / real["prompt_length"], (real["cost"] - reading) / real["n"]
    # The trial's prompt is too short to tell more than that the model reasons at length.
    trial = max(calls.values_list("cost", flat=True), default=None, key=lambda cost: cost or 0)
    if prices is None:
        return None if trial is None else (0, trial)
    usual = min(REPLY_TOKENS, limit or REPLY_TOKENS) * prices.output / 10**6
    return input_price / CHARACTERS_A_TOKEN, max(usual, trial or 0)


@lru_cache(256)
def _prompt_sizes(game_id: str, turns: int, style: prompts.Style) -> list[int]:
    return [
        sum(len(message["content"]) for message in prompts.build(history, style))
        for history, _ in samples.turns_of(catalog.games()[game_id], horizon=turns)
    ]
