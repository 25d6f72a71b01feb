"""An alpha-beta search that values flat stones, stacks in hand and being near a road."""

import math
from functools import lru_cache
from typing import Any

from arena_games.engines import Level, Position, roads
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree
from arena_games.families.tak import position as tak

_OWN_BELOW, _CAPTIVE, _WALL, _CAPSTONE = 0.45, 0.15, 0.4, 0.8
"""The values of an own buried stone, a captive, a wall and a capstone, in flat stones on top."""
_ROAD_STONE, _SCALE = 0.5, 5


class _Tak(Tree):
    """Tak's search tree. A state is the rules' own position, and a move is its notation."""

    def __init__(self) -> None:
        self._surveyed: tak.Position | None = None
        self._survey = (0, 0), (0, 0), 0.0

    def ending(self, state: Any) -> float | None:
        own, other, _ = self._needs_and_lead(state)
        if not other[0] or not own[0]:
            return 1 if other[0] else -1
        if state.is_played_out() or state.ply >= tak.MOST_MOVES:
            lead = state.flats(state.mover) - state.flats(1 - state.mover)
            return int(lead > 0) - int(lead < 0)
        return 1 if own[0] == 1 else None

    def moves(self, state: Any) -> list[Any]:
        return sorted(state.moves(), key=len)

    def after(self, state: Any, move: Any) -> Any:
        return state.after(move)

    def guess(self, state: Any) -> float:
        own, other, material = self._needs_and_lead(state)
        return 0.9 * math.tanh((material + _ROAD_STONE * roads.lead(own, other)) / _SCALE)

    def _needs_and_lead(
        self, state: tak.Position
    ) -> tuple[tuple[int, int], tuple[int, int], float]:
        """Return what the mover's road needs, what the other's does, and the mover's lead.

        The search asks for a state's ending and then for a guess, so the last answer is kept.
        """
        if state is not self._surveyed:
            cells, lead, mover = [0, 0, 0, 0], 0.0, state.mover
            for cell, (kind, worth) in zip(
                roads.cells(state.size), map(_appraised, state.stacks), strict=True
            ):
                cells[kind] |= cell
                lead += worth
            own = roads.stones_needed(state.size, cells[mover], cells[2])
            other = roads.stones_needed(state.size, cells[1 - mover], cells[2])
            self._surveyed, self._survey = state, (own, other, -lead if mover else lead)
        return self._survey


@lru_cache(maxsize=2**12)
def _appraised(stack: str) -> tuple[int, float]:
    """Return whose road it can be part of (2 if empty, 3 for a wall), and its worth to seat 0."""
    if not stack:
        return 2, 0
    owner, below = tak.owner(stack), stack.rstrip("SC")[:-1]
    own_below = below.count(str(owner))
    worth = {"S": _WALL, "C": _CAPSTONE}.get(stack[-1], 1)
    worth += _OWN_BELOW * own_below + _CAPTIVE * (len(below) - own_below)
    return 3 if stack[-1] == "S" else owner, -worth if owner else worth


class TakEngine(AlphaBeta):
    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        tree, state = _Tak(), tak.Position.from_view(position.view)
        return tree, {move: tree.after(state, move[1:-1]) for move in position.legal}


ENGINE = TakEngine(levels=tuple(map(Level, (6, 30, 150, 500, 1800, 6000))))
