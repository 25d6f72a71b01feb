from itertools import product
from typing import Any

from arena_games import display as d
from arena_games.rules.messages import echo
from arena_games.rules.puzzle import CELL, Puzzle, parts
from arena_games.textarena_compat.ta.envs.Slitherlink.env import SlitherlinkEnv


def _edge(action: str) -> tuple[str, int, int]:
    kind, row, column = parts(action)
    return kind, int(row), int(column)


class Env(SlitherlinkEnv):
    def _generate_puzzle(self, seed: int | None = None) -> list[list[int | None]]:
        """Return a puzzle with at least one number.

        A small grid may get no number at all, and then the library takes no loop as solved.
        """
        clues: list[list[int | None]] = super()._generate_puzzle(seed)
        has_a_number = any(clue is not None for row in clues for clue in row)
        return clues if has_a_number else self._generate_puzzle()

    def step(self, action: str) -> Any:
        """Play a move.

        The library's `step` passes its arguments to the state in the wrong order.
        """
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

    def display(self, seat: int | None) -> d.Display:
        env = self.env

        def place(down: int, right: int) -> d.Item:
            row, column = down // 2, right // 2
            if down % 2 and right % 2:
                clue = env.clues[row][column]
                return "" if clue is None else str(clue)
            if not down % 2 and not right % 2:
                return d.item("•", name="dot")
            way, drawn, line = ("v", env.v_edges, "┃") if down % 2 else ("h", env.h_edges, "━")
            key = f"{way} {row} {column}"
            if (row, column) in drawn:
                return d.item(line, "blue", key=key, label=key, name="line")
            return d.item("", "given", key=key, label=key, name="no line")

        rows = (
            [place(down, right) for right in range(2 * env.C + 1)] for down in range(2 * env.R + 1)
        )
        return d.display(d.tracks(self.moves_used()), d.grid(rows, look="open"))
