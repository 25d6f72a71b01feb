from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from arena_games import display as d
from arena_games.rules.messages import echo
from arena_games.rules.puzzle import GAP, Puzzle
from arena_games.textarena_compat import random
from arena_games.textarena_compat.ta.envs.Countdown.env import CountdownEnv

_PAIR = rf"(\d+){GAP}(\d+)"
_LARGE, _SMALL = (25, 50, 75, 100), (*range(1, 11),) * 2
_WORTHLESS_MISS = 100
_TARGETS = range(max(_LARGE) + _WORTHLESS_MISS, 1000)
"""The possible targets, which are too far from any dealt number for it to score by itself."""


def _results(first: int, second: int) -> list[int]:
    """Return the positive whole numbers that one operation makes of the two."""
    differences = [first - second] if first > second else []
    quotients = [] if first % second else [first // second]
    return [first + second, first * second, *differences, *quotients]


def _chains(result: int, numbers: Sequence[int]) -> Iterator[int]:
    """Yield what the result can become when the numbers are worked into it one by one."""
    if not numbers:
        yield result
    for at, number in enumerate(numbers):
        for made in _results(result, number):
            yield from _chains(made, [*numbers[:at], *numbers[at + 1 :]])


def _deal(count: int) -> tuple[list[int], int]:
    """Return `count` numbers, and a target that they reach, but not by one operation."""
    while True:
        numbers = random.sample(_LARGE, 2) + random.sample(_SMALL, count - 2)
        too_easy = {result for pair in permutations(numbers, 2) for result in _results(*pair)}
        fair = set(_TARGETS) - too_easy
        if not fair.isdisjoint(_chains(numbers[0], numbers[1:])):  # Some deals reach no target.
            break
    while True:
        target, *others = random.sample(numbers, len(numbers))
        for number in others:
            target = random.choice(_results(target, number))
        if target in fair:
            return numbers, target


class Env(CountdownEnv):
    def __init__(self, numbers: list[int], target: int, num_numbers: int = 6) -> None:
        """Create a game that deals new numbers and a new target for each match.

        The library's `numbers` and `target` are the same in every match, so they are replaced.
        """
        super().__init__(numbers, target)
        self.num_numbers = num_numbers

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.orig_numbers, self.target = _deal(self.num_numbers)
        super().reset(num_players, seed)

    def step(self, action: str) -> Any:
        """Play a move.

        The library's `step` passes its arguments to the state in the wrong order.
        """
        echo(self.state, action)
        move = self._parse_action(action)
        self._update_state(*move, self._execute_operation(*move))
        self._add_board_observation()
        if self.best_value == self.target:
            self.state.set_outcome(1.0, f"You made {self.target}.")
        elif len(self.numbers) == 1:
            reason = f"The nearest you came to {self.target} was {self.best_value}."
            self.state.set_outcome(self._calculate_progress(), reason)
        return self.state.step()

    def _calculate_progress(self) -> float:
        miss = abs(self.best_value - self.target)
        return float(max(0, _WORTHLESS_MISS - miss) / _WORTHLESS_MISS)


class Countdown(Puzzle):
    env_class = Env
    moves = {
        rf"{_PAIR},? ?([-+/])": "[{} {} {}]",
        rf"{_PAIR},? ?[*x\u00d7]": "[{} {} *]",
        rf"{_PAIR},? ?\u00f7": "[{} {} /]",
    }
    addendum = (
        "The target can be reached, which scores 1. Otherwise your nearest result scores 1 less "
        "a hundredth of its distance from the target, and at least 0."
    )
    keeps_progress = True

    def objection(self, action: str) -> str | None:
        first, second, operator = self.env._parse_action(action)
        if not self.env._validate_indices(first, second):
            return f"Give two different indices from 0 to {len(self.env.numbers) - 1}."
        if self.env._execute_operation(first, second, operator) is None:
            return "The result must be a whole number, no further than a million from zero."
        return None

    def progress(self) -> float:
        return float(self.env._calculate_progress())

    def legal_moves(self) -> list[str]:
        return [
            f"[{first} {second} {operator}]"
            for first, second in permutations(range(len(self.env.numbers)), 2)
            for operator in "+-*/"
            if self.env._execute_operation(first, second, operator) is not None
        ]

    def display(self, seat: int | None) -> d.Display:
        env = self.env
        tiles = [
            d.item(number, key=f"number {at}", label=at) for at, number in enumerate(env.numbers)
        ]
        return d.display(
            d.tracks({"Target": env.target, "Closest": env.best_value, "Moves": self.state.turn}),
            d.cards(tiles, "A number, an operation, then another number"),
            d.note("\n".join(env.move_history)) if env.move_history else None,
            picks={r"\[(\d+) (\d+) (.)\]": ["number {0}", "{2}", "number {1}"]},
        )
