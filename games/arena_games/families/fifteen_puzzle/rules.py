from itertools import combinations
from typing import Any

from arena_games import display as d
from arena_games.rules.messages import echo
from arena_games.rules.puzzle import DIRECTIONS, STEPS, Puzzle, parts
from arena_games.textarena_compat.ta.envs.FifteenPuzzle.env import FifteenPuzzleEnv

Board = list[list[int | None]]


def _solvable(board: Board) -> bool:
    """Return whether slides can bring the board to its solution.

    No slide changes the parity of the inversions plus the row of the gap.
    """
    tiles = [tile for row in board for tile in row if tile]
    inversions = sum(first > second for first, second in combinations(tiles, 2))
    gap_row = next(index for index, row in enumerate(board) if None in row)
    return (inversions + gap_row) % 2 == 1


class Env(FifteenPuzzleEnv):
    def _generate_board(self) -> Board:
        while True:
            board: Board = super()._generate_board()
            if _solvable(board):
                return board

    def step(self, action: str) -> Any:
        """Play a slide. The library's own `step` crashes on the winning move."""
        echo(self.state, action)
        self._move(*parts(action))
        self.state.game_state["rendered_board"] = self._render_board(self.board)
        self._observe_current_state()
        if self._is_solved():
            self.state.set_outcome(1.0, "Every tile is in its place.")
        return self.state.step()


class FifteenPuzzle(Puzzle):
    env_class = Env
    moves = DIRECTIONS
    addendum = "You have {limit} moves."
    limited = True

    def objection(self, action: str) -> str | None:
        return None if action in self.legal_moves() else "No tile can slide that way."

    def legal_moves(self) -> list[str]:
        row, column = self.env._get_empty_position()
        return [
            move
            for move, (down, right) in STEPS.items()
            if row - down in range(4) and column - right in range(4)
        ]

    def display(self, seat: int | None) -> d.Display:
        row, column = self.env._get_empty_position()
        slides = {(row - down, column - right): move[1:-1] for move, (down, right) in STEPS.items()}
        tiles = [
            [
                d.item(tile, "given", key=slides.get((down, right), "")) if tile else ""
                for right, tile in enumerate(line)
            ]
            for down, line in enumerate(self.data["board"])
        ]
        return d.display(d.tracks(self.moves_used()), d.grid(tiles))
