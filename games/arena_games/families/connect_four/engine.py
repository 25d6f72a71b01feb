"""Connect Four's engine: alpha-beta search proves what it can, and OpenSpiel judges the rest."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena_games.engines import Level, Position
from arena_games.engines.alpha_beta import Search, bitboard
from arena_games.engines.openspiel import OpenSpielSearch
from arena_games.families.connect_four.tactics import Tactics

_EXACT_FROM = 14
"""The number of empty cells at or below which every move is searched to the end."""
_GRADING_SIMULATIONS = 1400


@dataclass(frozen=True, kw_only=True)
class ConnectFourEngine(OpenSpielSearch):
    def game_name(self, position: Position) -> str:
        board = position.view["board"]
        return f"connect_four(rows={len(board)},columns={len(board[0])})"

    def actions(self, state: Any, move: str) -> list[int]:
        return [_column(move)]

    def choose(self, position: Position, budget: int, rng: random.Random) -> str:
        proven = _proven(position, budget)
        unknown = [move for move in position.legal if move not in proven]
        best = max(proven, key=proven.__getitem__, default="")
        if not unknown or proven.get(best) == 1:
            return best
        moves = unknown + [move for move in proven if proven[move] == 0]
        return self.best_of(moves, self.state_of(position), budget, rng.getrandbits(31))

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        """Return the value of every move. Unproven moves share the simulations equally."""
        proven = _proven(position, budget)
        unknown = [move for move in position.legal if move not in proven]
        state, seed = self.state_of(position), rng.getrandbits(31)
        return proven | {
            move: self.value_of(move, state, budget // len(unknown), seed) for move in unknown
        }


def _column(move: str) -> int:
    return int(move.removeprefix("[col ")[:-1])


def _proven(position: Position, budget: int) -> dict[str, float]:
    """Return the results that can be proven, with quick wins and slow losses first."""
    board, marks, seat = position.view["board"], position.view["marks"], position.seat
    tree, columns = Tactics(len(board), len(board[0])), list(zip(*reversed(board), strict=True))
    state = tree.state(bitboard(columns, marks[seat]), bitboard(columns, marks[1 - seat]))
    after = {move: tree.dropped(state, _column(move)) for move in position.legal}
    after = dict(sorted(after.items(), key=lambda each: tree.ending(each[1]) or 0))
    search, empty = Search(tree), sum(row.count("") for row in board)
    found = search.each(after, budget // 2)
    order = sorted(found, key=lambda move: found[move].value * found[move].depth)
    return {
        move: found[move].value if found[move].is_exact else search.value(after[move], empty)
        for move in order
        if found[move].is_exact or empty <= _EXACT_FROM
    }


ENGINE = ConnectFourEngine(
    levels=(Level(300), Level(1200), Level(4000), Level(14_000)),
    method=(
        f"Judged by OpenSpiel's Monte Carlo search, with {_GRADING_SIMULATIONS:,} simulations a "
        "move, and exactly where a forced win or the end is in sight. A blunder lowers the "
        "expected score by 30 points in 100 or more."
    ),
    grading_budget=_GRADING_SIMULATIONS,
    blunder=0.6,
)
