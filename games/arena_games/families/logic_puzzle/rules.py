"""The library's logic grids with clues of our own, since its clues often fit several solutions."""

from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import Any

from arena_games import display as d
from arena_games.rules.puzzle import GAP, Puzzle
from arena_games.textarena_compat import random
from arena_games.textarena_compat.ta.envs.LogicPuzzle.env import LogicPuzzleEnv

Pair = tuple[str, str]
Solution = frozenset[Pair]
"""A solution, as the set of all pairs of items that belong together."""


@dataclass(frozen=True)
class _Clue:
    pair: Pair
    together: bool
    condition: Pair | None = None

    def fits(self, solution: Solution) -> bool:
        applies = self.condition is None or self.condition in solution
        return not applies or (self.pair in solution) == self.together

    def __str__(self) -> str:
        verb = "goes with" if self.together else "does not go with"
        claim = f"{self.pair[0]} {verb} {self.pair[1]}."
        return f"if {' goes with '.join(self.condition)}, then {claim}" if self.condition else claim


def _solution(categories: list[Any]) -> Solution:
    groups = zip(*categories, strict=True)
    return frozenset(pair for group in groups for pair in combinations(group, 2))


def _clues(categories: list[list[str]], hard: bool) -> list[_Clue]:
    """Return a minimal set of clues whose only solution matches the items in the order given."""
    answer = _solution(categories)
    orders = product([categories[0]], *map(permutations, categories[1:]))
    wrong = {_solution(list(order)) for order in orders} - {answer}
    pairs = [(a, b) for one, other in combinations(categories, 2) for a in one for b in other]

    def decisive(clues: list[_Clue]) -> bool:
        return not any(all(clue.fits(solution) for clue in clues) for solution in wrong)

    clues: list[_Clue] = []
    while not decisive(clues):
        pair, condition = random.sample(pairs, 2)
        clue = _Clue(pair, random.random() < 0.5, condition if hard else None)
        if clue.fits(answer) and clue not in clues:
            clues.append(clue)
    for clue in list(clues):
        if decisive(others := [other for other in clues if other != clue]):
            clues = others
    return clues


class Env(LogicPuzzleEnv):
    def _load_game_board(self) -> tuple[Any, Any, list[str]]:
        theme = random.choice(self.game_board_data)["solution"]
        answer = {name: random.sample(items, len(items)) for name, items in theme.items()}
        clues = _clues(list(answer.values()), self.difficulty == "hard")
        board, marks = self._create_game_board(answer)
        return board, marks, [str(clue) for clue in clues]

    def cells(self) -> list[tuple[str, str, str]]:
        return [
            (name, row, column)
            for name, grid in self.game_board.items()
            for row, marks in grid.items()
            for column in marks
        ]

    def _get_percentage_completion(self) -> float:
        """Return the share of the cells that are right, without printing it as the library does."""
        right = [
            self.game_board[name][row][column] == self.game_board_solution[name][row][column]
            for name, row, column in self.cells()
        ]
        return float(sum(right) / len(right))


class LogicPuzzle(Puzzle):
    env_class = Env
    moves = {rf"([a-z]{{1,20}}){GAP}([a-z]{{1,20}}){GAP}([xo])": "{} {} {}"}
    addendum = "The puzzle is solved when every cell has its right mark. You have {limit} moves."
    limited = True

    def spell(self, text: str) -> str | None:
        if not (move := super().spell(text)):
            return None
        row, column, mark = move.split()
        if self.env._is_within_bounds(column, row):
            row, column = column, row
        return f"[{row} {column} {mark.upper()}]"

    def legal_moves(self) -> list[str]:
        return [
            f"[{row} {column} {mark}]"
            for name, row, column in self.env.cells()
            for mark in "OX"
            if self.env.game_board[name][row][column] != mark
        ]

    def display(self, seat: int | None) -> d.Display:
        looks = {"O": d.item("O", "good", name="yes"), "X": d.item("X", "dim", name="no"), None: ""}
        grids = [
            d.grid(
                ([looks[mark] for mark in marks.values()] for marks in rows.values()),
                row_labels=rows,
                col_labels=next(iter(rows.values())),
            )
            for rows in self.env.game_board.values()
        ]
        return d.display(
            d.tracks(self.moves_used()),
            d.note("\n".join(self.env.clues), "Clues"),
            *grids,
            picks={
                r"\[(\w+ \w+) O\]": ["{0}", "O for yes"],
                r"\[(\w+ \w+) X\]": ["{0}", "X for no"],
            },
        )
