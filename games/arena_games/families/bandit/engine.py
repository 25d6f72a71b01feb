"""Bandit's solver, which presses, and at last names, the button most likely to be the best."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena_games.bots.choosing import best
from arena_games.engines import Engine, Position, solving
from arena_games.families.bandit import beliefs


@dataclass(frozen=True, kw_only=True)
class LikeliestButton(Engine):
    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        env = position.imagine(rng).rules.env
        if env.state.turn < env.num_turns:
            return {}
        chances = beliefs.chances_of_being_best(env)
        return solving.as_values(position.game, {f"[{each}]": chances[each] for each in chances})

    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        chances = beliefs.chances_of_being_best(position.imagine(rng).rules.env)
        return best(position.legal, lambda move: round(chances[move.strip("[]")], 9), rng)


ENGINE = LikeliestButton(
    method=(
        "Only the answer is judged, by each button's chance of being the best, given the presses. "
        "A blunder lowers the chance of winning by 25 points in 100 or more."
    )
)
