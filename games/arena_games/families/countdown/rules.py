from itertools import permutations
from typing import Any

from arena_games import display as d
from arena_games.rules.messages import echo
from arena_games.rules.puzzle import BEST_UNSOLVED, GAP, Puzzle
from arena_games.textarena_compat.ta.envs.Countdown.env import CountdownEnv

_PAIR = rf"(\d+){GAP}(\d+)"


class Env(CountdownEnv):
    def step(self, action: str) -> Any:
        """The library's own step passes its arguments to the state in the wrong order."""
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
        progress = float(super()._calculate_progress())
        return progress if self.best_value == self.target else min(progress, BEST_UNSOLVED)


class Countdown(Puzzle):
    env_class = Env
    moves = {
        rf"{_PAIR},? ?([-+/])": "[{} {} {}]",
        rf"{_PAIR},? ?[*x\u00d7]": "[{} {} *]",
        rf"{_PAIR},? ?\u00f7": "[{} {} /]",
    }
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
        tiles = [d.item(number, key=f"number {at}") for at, number in enumerate(env.numbers)]
        return d.display(
            d.tracks({"Target": env.target, "Closest": env.best_value, **self.moves_used()}),
            d.cards(tiles, "A number, an operation, then another number"),
            d.note("\n".join(env.move_history)) if env.move_history else None,
            picks={r"\[(\d+) (\d+) (.)\]": ["number {0}", "{2}", "number {1}"]},
        )
