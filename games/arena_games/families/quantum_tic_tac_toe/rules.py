"""Our own rules of quantum tic-tac-toe.

The library collapses marks wrongly and never calls a draw.
"""

import re
from itertools import combinations
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, echo, refuse, show_board
from arena_games.rules.squares import TWO_NUMBERS
from arena_games.textarena_compat import ta

_LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def _owner(mark: int) -> int:
    return (mark - 1) % 2


def _label(mark: int) -> str:
    return f"{'OX'[_owner(mark)]}{mark}"


class QuantumEnv(ta.Env):
    """Quantum tic-tac-toe. A mark is known by the number of the move that made it, from 1."""

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.spooky: dict[int, tuple[int, int]] = {}
        self.solid: dict[int, int] = {}
        """The mark in each collapsed cell."""
        self.state = ta.TwoPlayerState(num_players, seed)
        self.state.reset({}, self._prompt)
        self._show()

    def step(self, action: str) -> Any:
        echo(self.state, action)
        cells = sorted({int(cell) for cell in re.findall(r"\d+", action)})
        if len(cells) != 2 or not set(cells) <= set(self.open_cells()):
            return refuse(self.state, "Name two different cells from 0 to 8 that are not solid.")
        low, high = cells
        mark = self.state.turn + 1
        if high in self._entangled_with(low):
            self._collapse(mark, low)
            self._judge()
        else:
            self.spooky[mark] = low, high
        self._show()
        return self.state.step()

    def open_cells(self) -> list[int]:
        return [cell for cell in range(9) if cell not in self.solid]

    def _entangled_with(self, cell: int) -> set[int]:
        group = {cell}
        for _ in self.spooky:
            group.update(*[pair for pair in self.spooky.values() if group.intersection(pair)])
        return group

    def _collapse(self, mark: int, cell: int) -> None:
        self.solid[cell] = mark
        announce(self.state, f"{_label(mark)} becomes solid in cell {cell}.")
        for other in [other for other, pair in self.spooky.items() if cell in pair]:
            first, second = self.spooky.pop(other)
            self._collapse(other, second if first == cell else first)

    def _judge(self) -> None:
        lines = [[self.solid.get(cell, 0) for cell in line] for line in _LINES]
        won = [max(line) for line in lines if all(line) and len(set(map(_owner, line))) == 1]
        left = self.open_cells()
        if won:
            winner = _owner(min(won))
            self.state.set_winner(winner, f"Player {winner} has the earliest solid line.")
        elif not left:
            self.state.set_draw("The board is full, with no line.")
        elif len(left) == 1:
            self._collapse(9, left[0])
            self._judge()

    def _show(self) -> None:
        cells = [f"[{cell}] {self.contents(cell)}" for cell in range(9)]
        width = max(map(len, cells))
        rows = (" | ".join(cell.ljust(width) for cell in cells[at : at + 3]) for at in (0, 3, 6))
        show_board(self.state, "Board:\n" + "\n".join(row.rstrip() for row in rows))

    def contents(self, cell: int) -> str:
        if cell in self.solid:
            return f"<{_label(self.solid[cell])}>"
        return " ".join(_label(mark).lower() for mark, pair in self.spooky.items() if cell in pair)

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"You are Player {player_id} in Quantum Tic Tac Toe, and play '{'OX'[player_id]}'.\n"
            "On your turn, name two cells that are not solid, as in '[0,4]'. Both get a spooky "
            "mark that bears the number of the move, such as o1, and that links the two cells.\n"
            "When a new mark closes a loop of links, it becomes solid in the lower-numbered of "
            "its two cells, shown as <O1>. Every other mark in a solid cell is pushed to its "
            "second cell and becomes solid there, and so on.\n"
            "If just one cell is left and nobody has won, O9 fills it.\n"
            "Three of your solid marks in a row, column or diagonal win. If both players get a "
            "line at once, the line whose highest move number is lower wins."
        )


class QuantumTicTacToe(Rules):
    env_class = QuantumEnv
    moves = {TWO_NUMBERS: "[{},{}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{low},{high}]" for low, high in combinations(self.env.open_cells(), 2)]

    def display(self, seat: int | None) -> d.Display:
        def cell(at: int) -> d.Item:
            if mark := self.env.solid.get(at):
                return d.item(_label(mark), f"seat{_owner(mark)}")
            return d.item(note=self.env.contents(at))

        return d.display(
            d.tracks({"Player 0": "O", "Player 1": "X"}),
            d.grid((map(cell, range(row, row + 3)) for row in (0, 3, 6)), key="{number}"),
            picks={r"\[(\d),(\d)\]": ["{0}", "{1}"]},
            any_order=True,
        )
