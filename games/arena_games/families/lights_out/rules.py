from itertools import product

from arena_games import display as d
from arena_games.rules.messages import describe
from arena_games.rules.puzzle import CELL, Puzzle
from arena_games.textarena_compat import random, ta
from arena_games.textarena_compat.ta.envs.LightsOut.env import LightsOutEnv


class Env(LightsOutEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.SinglePlayerState(num_players, seed, self.max_turns)
        grid = [[False] * self.size for _ in range(self.size)]
        while self._is_solved(grid):  # The presses may cancel out.
            for _ in range(random.randint(5, 15)):
                self._toggle_lights(grid, random.randrange(self.size), random.randrange(self.size))
        self._initial_on = sum(map(sum, grid))
        self.state.reset({"grid": grid, "moves_made": 0}, self._prompt)
        self._show_current_state()

    def _get_percentage_completion(self) -> float:
        return max(float(super()._get_percentage_completion()), 0.0)

    def _show_current_state(self) -> None:
        data = self.state.game_state
        left, grid = self.max_turns - data["moves_made"], self._grid_to_string(data["grid"])
        describe(self.state, f"Moves left: {left}\n{grid}")

    def _resolve_loss(self) -> None:
        self._show_current_state()
        self.state.set_outcome(self._get_percentage_completion(), "Some lights are still on.")


class LightsOut(Puzzle):
    env_class = Env
    moves = {CELL: "[{} {}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{row} {column}]" for row, column in product(range(self.env.size), repeat=2)]

    def display(self, seat: int | None) -> d.Display:
        on, off = d.item("O", "yellow", name="on"), d.item("", "wall", name="off")
        lights = ([on if lit else off for lit in row] for row in self.data["grid"])
        return d.display(d.tracks(self.moves_used()), d.numbered_grid(lights))
