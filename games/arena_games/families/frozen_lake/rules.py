from typing import Any

from arena_games import display as d
from arena_games.rules.puzzle import ARROWS, DIRECTIONS, STEPS, Cell, Puzzle
from arena_games.textarena_compat.ta.envs.FrozenLake.env import FrozenLakeEnv

_LOOKS = {"H": d.item("H", "water", name="hole"), "G": d.item("G", "green", name="goal")}


def _corner(cell: Cell) -> str:
    return f"{'bottom' if cell[0] else 'top'}-{'right' if cell[1] else 'left'}"


class Env(FrozenLakeEnv):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        prompt: str = super()._prompt(player_id, game_state)
        prompt = prompt.replace("start (top-left)", f"start ({_corner(self.player_pos)})")
        return prompt.replace("goal (bottom-right)", f"goal ({_corner(self.goal_pos)})")


class FrozenLake(Puzzle):
    env_class = Env
    moves = DIRECTIONS
    addendum = "You have {limit} moves."
    limited = True

    def legal_moves(self) -> list[str]:
        (row, column), inside = self.data["player_pos"], range(self.env.size)
        return [
            move
            for move, (down, right) in STEPS.items()
            if row + down in inside and column + right in inside
        ]

    def display(self, seat: int | None) -> d.Display:
        lake = [[_LOOKS.get(mark, "") for mark in row] for row in self.data["grid"]]
        row, column = self.data["player_pos"]
        lake[row][column] = d.item("P", "seat0", name="Player 0")
        return d.display(d.tracks(self.moves_used()), d.grid(lake), picks=ARROWS)
