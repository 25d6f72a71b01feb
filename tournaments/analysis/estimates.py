"""What a run's matches are likely to cost and to take, before they are played."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from statistics import fmean

from django.db.models import Count, QuerySet, Sum

from agents.models import Call, Endpoint, Player
from arena_games import catalog, prompts
from arena_games.prompts import samples
from tournaments.config.profiles import Profile
from tournaments.definitions import Definition
from tournaments.models import Fixture

EndpointOf = Callable[[str, str | None], Endpoint]
"""A function that returns a model's endpoint, given its name and a game.

The past calls of the endpoint's player refine the estimate.
"""

CHARACTERS_A_TOKEN = 2.5
"""The assumed characters in a token: between the 4 of prose and the 1.6 of a board."""
REPLY_TOKENS = 300
TIMED_CALLS = 50
SECONDS_A_TURN = 0.05
"""The time assumed for the site's own work and the bots' answers, however fast a model is."""
CALLS_TO_REVISE = 10
"""The estimate is made again once each model has had this many calls in matches."""


def costs_of(
    fixtures: Sequence[Fixture], endpoint_of: EndpointOf, profile: Profile
) -> dict[str, float | None]:
    """Return each model's estimated cost for these fixtures, or None where it is unknown.

    The estimate uses the prompts of one match between bots. Once a model has made calls, they give
    the length of its replies and its tokeniser's rate.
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
        parts = len(sizes) if profile.suite_kind == "positions" else catalog.games()[game].seats
        costs[name] = so_far + matches * a_table / parts
    return costs


def calls_of(fixtures: Sequence[Fixture], profile: Profile) -> float:
    """Return about how many turns the evaluated contestant takes in these fixtures."""
    return sum(_turns_in(fixture, profile.names[0], profile) for fixture in fixtures)


def _turns_in(fixture: Fixture, name: str, profile: Profile) -> float:
    lineup: list[str] = fixture.lineup
    if profile.suite_kind == "positions":
        return lineup.count(name)
    whole = len(_prompt_sizes(fixture.game, profile.turns, profile.named(name).style))
    return whole * lineup.count(name) / len(lineup)


def _judges_costs(
    fixtures: Sequence[Fixture], endpoint_of: EndpointOf, judges: Sequence[str]
) -> dict[str, float | None]:
    """Return each judge's estimated cost, with every ballot at its full length."""
    asked = [each for fixture in fixtures if (each := catalog.games()[fixture.game].judging)]
    ballots = sum(each.ballots for each in asked)
    characters = sum(each.ballots * each.characters for each in asked)
    costs: dict[str, float | None] = {}
    for name in judges if asked else ():
        rates = _rates(endpoint_of(name, None))
        costs[name] = characters * rates[0] + ballots * rates[1] if rates else None
    return costs


def _calls_of(player: Player) -> QuerySet[Call]:
    """Return a player's calls. Those of a stored model include the ones that it made in runs."""
    return Call.objects.filter(
        player__in=[player.pk, *player.contestants.values_list("player", flat=True)]
    )


def _rates(endpoint: Endpoint) -> tuple[float, float] | None:
    """Return the cost in USD of a character of a prompt and of a reply, or None if unknown."""
    prices, limit = endpoint.settings.prices, endpoint.settings.token_limit
    input_price = prices.input / 10**6 if prices else 0
    calls = _calls_of(endpoint.player).filter(
        cost__isnull=False, prompt_tokens__isnull=False, error=""
    )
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


@dataclass(frozen=True)
class Forecast:
    """What a run of stored models and bots is likely to take. An adaptive suite may take less."""

    matches: int
    turns: int | None
    """The turns that its models take, or None if a game has no bot to show a match's length."""
    cost: float | None
    """USD that the site would spend. None if a hosted model has no prices."""
    seconds: float | None
    """The run's duration, or None if it is not known how fast one of its models answers."""


def forecast(definition: Definition, first_round: Sequence[Fixture]) -> Forecast:
    """Estimate a run that is not yet made from its first round, as all rounds are equally long."""
    profile, models = definition.profile, definition.models

    @cache
    def endpoint_of(name: str, game: str | None) -> Endpoint:
        endpoint = copy(models[name].endpoint)
        endpoint.take(profile.named(name))
        return endpoint

    costs = list(costs_of(first_round, endpoint_of, profile).values())
    cost = None if None in costs else profile.rounds * sum(filter(None, costs))
    matches = profile.rounds * len(first_round)
    if not all(catalog.games()[game].bots for game in profile.game_ids):
        return Forecast(matches, None, cost, None)

    turns_in = partial(_turns_in, profile=profile)
    turns = round(profile.rounds * sum(turns_in(f, name) for f in first_round for name in models))
    paces = {name: _seconds_a_call(model) for name, model in models.items()}
    if None in paces.values():
        return Forecast(matches, turns, cost, None)
    lengths = [sum(turns_in(f, name) * (paces[name] or 0) for name in paces) for f in first_round]
    is_adaptive = profile.precision or profile.top_levels  # Then it plays one round at a time.
    at_once = min(profile.concurrency, len(lengths) if is_adaptive else matches)
    seconds = max(profile.rounds * sum(lengths) / at_once, *lengths, turns * SECONDS_A_TURN)
    return Forecast(matches, turns, cost, seconds)


def _seconds_a_call(model: Player) -> float | None:
    """Return the mean time of a hosted model's latest answers, if it has given any."""
    answered = _calls_of(model).filter(error="", seconds__isnull=False).order_by("-id")
    latest = list(answered.values_list("seconds", flat=True)[:TIMED_CALLS])
    return fmean(seconds or 0 for seconds in latest) if latest else None
