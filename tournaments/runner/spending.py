"""What a run may cost: the estimate before it, and the cap during it."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from django.db import connection
from django.db.models import Count, Sum

from agents.hosting import budget
from agents.models import Call, Endpoint
from arena_games import catalog, prompts
from arena_games.prompts import samples
from tournaments.config.profiles import Profile
from tournaments.models import Fixture
from tournaments.runner.contestants import Contestant

CHARACTERS_A_TOKEN = 2.5
"""Between the 4 of prose and the 1.6 of a board."""
REPLY_TOKENS = 300
CALLS_TO_REVISE = 10
"""The estimate is made again once each model has had this many calls in matches."""


class RunBudget:
    """A hard cap. A call goes out only if its highest possible cost fits beside those in flight.

    What is possible is known only from a model's own calls, as some providers overrun the token
    limit. So under a cap, a model starts with one call at a time, and each answer allows one more.
    """

    def __init__(self, cap: float | None, spent: float) -> None:
        self.cap, self.spent = cap, spent
        self.overspent: dict[int, str] = {}
        self.answered: Counter[int] = Counter()
        """Each player's calls in matches."""
        self._held: dict[int, tuple[int, float]] = {}
        self._wanting_more: set[int] = set()
        self._changed = threading.Condition()

    def reserve(self, endpoint: Endpoint, prompt: str, call: Call) -> bool:
        call.player, call.lineage = endpoint.player, endpoint.player.lineage
        return self._reserve(call, lambda: budget.most_it_can_cost(endpoint, prompt))

    def reserve_for_program(self, call: Call, most: float | None) -> bool:
        """Admit an agent's turn, with the most that is stated for one, if any is."""
        return self._reserve(call, lambda: most)

    def raise_reservation(self, call: Call, total: float) -> bool:
        """Hold this much for an agent's call, once it fits. Return False if it never will."""
        if self.cap is None:
            return True
        with self._changed:
            more = total - self._held.get(id(call), (0, 0))[1]
            self._wanting_more.add(id(call))
            # If every call in flight is waiting here too, none of them will free any money.
            self._changed.wait_for(
                lambda: self._fits(more) or self._held.keys() <= self._wanting_more
            )
            self._wanting_more.remove(id(call))
            if not self._fits(more):
                return False
            self._held[id(call)] = call.player_id, total
        call.cost = total
        call.save()  # If we are killed now, a resumed run still counts it.
        connection.close()
        return True

    def _reserve(self, call: Call, most_it_can_cost: Callable[[], float | None]) -> bool:
        player = call.player
        while True:
            known = self.answered[player.pk]
            most = call.cost = most_it_can_cost()
            connection.close()  # Or each waiting match would hold one.
            with self._changed:
                # Calls in flight usually cost less than they hold, so wait before giving up.
                self._changed.wait_for(lambda: self._may_go(call) or not self._held)
                if self.cap is not None and self.answered[player.pk] != known:
                    continue  # An answer that came meanwhile may have raised what is possible.
                if not self._fits(most or 0) or player.pk in self.overspent:
                    return False
                self._held[id(call)] = player.pk, most or 0
                break
        if self.cap is not None:
            call.save()  # If we are killed now, a resumed run still counts it.
        return True

    def settle(self, call: Call) -> None:
        with self._changed:
            self._held.pop(id(call), None)
            self.spent += call.cost or 0
            self.answered[call.player_id] += call.match_id is not None and not call.error
            self._changed.notify_all()

    def _may_go(self, call: Call) -> bool:
        # An agent has no prompt length. That it is free is only a claim, so it starts slowly too.
        if self.cap is None or (call.cost == 0 and call.prompt_length is not None):
            return True
        in_flight = sum(player == call.player_id for player, _ in self._held.values())
        return in_flight <= self.answered[call.player_id] and self._fits(call.cost or 0)

    def _fits(self, cost: float) -> bool:
        held = sum(most for _, most in self._held.values())
        return self.cap is None or self.spent + held + cost <= self.cap


def estimate(
    fixtures: Sequence[Fixture], contestants: Mapping[str, Contestant], profile: Profile
) -> dict[str, float | None]:
    """For each model, from the prompts of one match between bots. None where it cannot be known.

    Once a model has made calls, they give the length of its replies and its tokeniser's rate.
    """
    turns, judges = profile.turns, [judge.name for judge in profile.judges]
    seats = Counter((name, fixture.game) for fixture in fixtures for name in fixture.lineup if name)
    costs = _judges_costs(fixtures, contestants, judges)
    for (name, game), matches in seats.items():
        if contestants[name].processes:
            costs[name] = None
        if contestants[name].endpoint is None:
            continue
        endpoint, so_far = contestants[name].endpoint_for(game), costs.get(name, 0.0)
        rates = _rates(endpoint)
        if so_far is None or rates is None or not catalog.games()[game].bots:
            costs[name] = None
            continue
        sizes, (a_character, a_reply) = _prompt_sizes(game, turns, endpoint.settings.style), rates
        a_table = sum(sizes) * a_character + len(sizes) * a_reply
        costs[name] = so_far + matches * a_table / catalog.games()[game].seats
    return costs


def _judges_costs(
    fixtures: Sequence[Fixture], contestants: Mapping[str, Contestant], judges: Sequence[str]
) -> dict[str, float | None]:
    """With every ballot at its full length."""
    asked = [each for fixture in fixtures if (each := catalog.games()[fixture.game].judging)]
    ballots = sum(each.ballots for each in asked)
    characters = sum(each.ballots * each.characters for each in asked)
    costs: dict[str, float | None] = {}
    for name in judges if asked else ():
        endpoint = contestants[name].endpoint
        rates = endpoint and _rates(endpoint)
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
