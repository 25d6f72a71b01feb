from collections.abc import Iterator
from itertools import islice, product

from arena_games import display as d
from arena_games.rules.puzzle import CELL, GAP, Puzzle, numbers
from arena_games.textarena_compat.ta.envs.Sudoku.env import SudokuEnv

Grid = list[list[int]]

_DIGITS = 0b1111111110
_UNITS = {
    (row, column): (row, 9 + column, 18 + row // 3 * 3 + column // 3)
    for row, column in product(range(9), repeat=2)
}
"""The row, column and box of each cell."""


def solutions(grid: Grid) -> Iterator[Grid]:
    """Yield the grid's solutions, filling the cell with the fewest candidates first.

    The grid is overwritten along the way.
    """
    used = [0] * 27
    for (row, column), units in _UNITS.items():
        for unit in units:
            used[unit] |= 1 << grid[row][column]

    def candidates(cell: tuple[int, int]) -> int:
        across, down, box = _UNITS[cell]
        return _DIGITS & ~(used[across] | used[down] | used[box])

    def fill(empty: list[tuple[int, int]]) -> Iterator[Grid]:
        if not empty:
            yield [list(row) for row in grid]
            return
        cell = min(empty, key=lambda cell: candidates(cell).bit_count())
        free, rest = candidates(cell), [other for other in empty if other != cell]
        for digit in (digit for digit in range(1, 10) if free >> digit & 1):
            grid[cell[0]][cell[1]] = digit
            for unit in _UNITS[cell]:
                used[unit] ^= 1 << digit
            yield from fill(rest)
            for unit in _UNITS[cell]:
                used[unit] ^= 1 << digit

    return fill([(row, column) for row, column in _UNITS if not grid[row][column]])


class Env(SudokuEnv):
    def _count_solutions(self, grid: Grid, found: list[Grid], limit: int = 2) -> int:
        """Count up to `limit` solutions.

        This gives the same puzzles as the library's count, which can take seconds over a hard one.
        """
        found += islice(solutions(grid), limit)
        return len(found)


class Sudoku(Puzzle):
    env_class = Env
    moves = {rf"{CELL}(?:{GAP}| ?[=:] ?)(\d+)": "[{} {} {}]"}
    addendum = (
        "The puzzle has one solution. A digit that differs from it is an invalid move, "
        "and two of those in a row end the game."
    )
    keeps_progress = True

    def refusal_reveals(self, action: str) -> bool:
        row, column, digit = numbers(action)
        in_range = all(1 <= number <= 9 for number in (row, column, digit))
        return in_range and not self.data["board"][row - 1][column - 1]

    def display(self, seat: int | None) -> d.Display:
        def cell(digit: int, given: int) -> d.Item:
            return d.item(digit or "", "given" if given else "")

        rows = zip(self.data["board"], self.env.game_board, strict=True)
        cells = [list(map(cell, *each)) for each in rows]
        self.mark_wrong_entry(cells, first=1)
        return d.display(
            d.grid(
                cells,
                row_labels=range(1, 10),
                col_labels=range(1, 10),
                boxes=(3, 3),
            ),
            d.form(
                "Write", "[{} {} {}]", *d.cell_fields(1, 9), d.number_field("Digit", 1, 9), cells=1
            ),
        )
