from itertools import product
from typing import Any

from arena_games.rules.messages import echo
from arena_games.rules.puzzle import CELL, Puzzle, parts
from arena_games.textarena_compat.ta.envs.Slitherlink.env import SlitherlinkEnv


def _edge(action: str) -> tuple[str, int, int]:
    kind, row, column = parts(action)
    return kind, int(row), int(column)


class Env(SlitherlinkEnv):
    def step(self, action: str) -> Any:
        """The library's own step passes its arguments to the state in the wrong order."""
        echo(self.state, action)
        self._toggle_edge(*_edge(action))
        self._observe()
        if self._is_solved():
            self.state.set_outcome(1.0, "The loop is closed and fits every number.")
        return self.state.step()


class Slitherlink(Puzzle):
    env_class = Env
    moves = {rf"([hv]),? ?{CELL}": "[{} {} {}]"}
    addendum = (
        "[h r c] joins the dot at (r, c) to the one on its right, and [v r c] to the one below."
    )
    limited = True

    def objection(self, action: str) -> str | None:
        return None if self.env._valid_edge(*_edge(action)) else "That edge is off the grid."

    def progress(self) -> float:
        return float(self.env._progress())

    def legal_moves(self) -> list[str]:
        edges = product("hv", range(self.env.R + 1), range(self.env.C + 1))
        return ["[{} {} {}]".format(*edge) for edge in edges if self.env._valid_edge(*edge)]
