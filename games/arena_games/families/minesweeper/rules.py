from random import Random
from typing import Any

from arena_games import display as d
from arena_games.families.minesweeper import layouts
from arena_games.rules.messages import announce, echo
from arena_games.rules.puzzle import CELL, Puzzle, numbers
from arena_games.textarena_compat.ta.envs.Minesweeper.env import MinesweeperEnv

MINE = -1


class Env(MinesweeperEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.max_turns = self.rows * self.cols
        self._given = 0
        """The number of cells that the first move opened, which earn no credit."""
        super().reset(num_players, seed)
        announce(self.state, f"There are {self.num_mines} mines. Revealing one ends the game.")

    def step(self, action: str) -> Any:
        row, column = numbers(action)
        if self.grid[row][column] != MINE:
            result = super().step(action)
            self._given = self._given or self._opened()
            return result
        echo(self.state, action)
        self.state.set_outcome(self._get_percentage_completion(), f"({row}, {column}) was a mine.")
        self.revealed[row][column] = True
        self._observe_current_state()
        return self.state.step()

    def _opened(self) -> int:
        return sum(map(sum, self.revealed))

    def _get_percentage_completion(self) -> float:
        """Return the same score as the library, without its search of the board for every cell."""
        safe: int = self.rows * self.cols - self.num_mines
        return (self._opened() - self._given) / (safe - self._given)


class Minesweeper(Puzzle):
    env_class = Env
    moves = {rf"(?:reveal )?{CELL}": "[{} {}]"}
    keeps_progress = True

    def objection(self, action: str) -> str | None:
        row, column = numbers(action)
        on_board = row < self.env.rows and column < self.env.cols
        return None if on_board else "That cell is off the board."

    def legal_moves(self) -> list[str]:
        return [
            f"[{row} {column}]"
            for row, cells in enumerate(self.env.revealed)
            for column, revealed in enumerate(cells)
            if not revealed
        ]

    def redeal(self, seat: int, rng: Random) -> None:
        if self.env.first_move:  # No mines are laid before the first move.
            return
        mined = layouts.fitting(self.env).draw(rng)
        for row, cells in enumerate(self.env.grid):
            cells[:] = [MINE if (row, column) in mined else 0 for column in range(len(cells))]
        self.env.calculate_adjacent_numbers()

    def display(self, seat: int | None) -> d.Display:
        def cell(count: int, revealed: bool) -> d.Item:
            if count < 0 and self.state.done:
                return d.item("✹", "bad", name="mine")
            return d.item(count or "", name=str(count)) if revealed else d.item("", "hidden")

        rows = zip(self.data["grid"], self.env.revealed, strict=True)
        return d.display(
            d.tracks({"Mines": self.env.num_mines, "Moves": self.state.turn}),
            d.numbered_grid(map(cell, counts, revealed) for counts, revealed in rows),
        )
