"""The engine of Simple Negotiation, which values a turn by who would be ahead after it.

It averages over the prices that the other side may have.
"""

import itertools
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from arena_games.engines import Engine, Position
from arena_games.families.simple_negotiation.bots import PRICES
from arena_games.steps import View

_HELD_AT_FIRST = range(5, 26)
_MOST_ASKED = 5
_OFFER = re.compile(r"\[Offer: (.*) -> (.*)\]")


@dataclass(frozen=True, kw_only=True)
class Bargainer(Engine):
    """An engine that samples the other side's prices and holdings `budget` times."""

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        view, draw = position.view, np.random.default_rng(rng.getrandbits(64))
        names = view["resources"]

        def counts(items: Mapping[str, int]) -> np.ndarray:
            return np.array([items.get(name, 0) for name in names])

        def gained(trade: View) -> np.ndarray:
            sign = 1 if trade["seat"] == position.seat else -1
            return np.asarray(sign * (counts(trade["wants"]) - counts(trade["gives"])))

        own_prices = counts(view["values"])
        their_prices = np.column_stack([draw.choice(PRICES[name], budget) for name in names])
        they_held = draw.choice(_HELD_AT_FIRST, their_prices.shape)
        # Nobody offers a trade that it would lose by, unless no price makes it a gain.
        if view["offer"] and (is_willing := their_prices @ gained(view["offer"]) < 0).any():
            their_prices, they_held = their_prices[is_willing], they_held[is_willing]
        so_far = sum(map(gained, view["trades"]), counts({}))

        def value(action: str) -> float:
            got = so_far + (gained(view["offer"]) if "[Accept]" in action else 0)
            lead = (own_prices + their_prices) @ got
            if (offer := _OFFER.search(action)) and view["turns_left"] > 1:
                gives, wants = (counts(_items(side)) for side in offer.groups())
                accepts = (their_prices @ (gives - wants) > 0) & (they_held - got >= wants).all(1)
                lead = lead + accepts * ((own_prices + their_prices) @ (wants - gives))
            return float(np.sign(lead).mean())

        return {action: value(action) for action in (*_candidates(view), *wanted)}


def _candidates(view: View) -> Iterator[str]:
    """Yield each answer, alone and with each offer of one resource for about its worth."""
    prices, offer = view["values"], view["offer"]
    for answer in view["legal"] or [""]:
        held = dict(view["holdings"])
        for name in held if answer == "[Accept]" else ():
            held[name] += offer["gives"].get(name, 0) - offer["wants"].get(name, 0)
        yield answer or "Make me an offer."
        for give, want in itertools.permutations(held, 2):
            for asked in range(1, _MOST_ASKED + 1):
                if 1 <= (given := (asked * prices[want] - 1) // prices[give]) <= held[give]:
                    yield f"{answer} [Offer: {given} {give} -> {asked} {want}]".strip()


def _items(side: str) -> dict[str, int]:
    return {name: int(count) for count, name in map(str.split, side.split(", "))}


ENGINE = Bargainer(
    method=(
        "Judged by the chance of being ahead if no later trade is made, against a partner who "
        "accepts whatever gains by its own prices. Speech is not judged. A blunder lowers that "
        "chance by a half or more."
    ),
    grading_budget=400,
    blunder=1,
)
