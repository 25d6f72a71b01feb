"""Quoridor's engine, which compares shortest paths and tries only walls across the opponent's."""

from dataclasses import dataclass
from typing import Any

from arena_games.engines import Level
from arena_games.engines.lookahead import Lookahead
from arena_games.families.quoridor.maze import GOALS, SIZE, maze_of, wall_of

_WALL = 2.2
"""What a wall in hand is worth, in steps."""
_WIN = 100


@dataclass(frozen=True, kw_only=True)
class QuoridorEngine(Lookahead):
    def lead(self, state: Any) -> float:
        if state.is_terminal():
            return float(_WIN * state.player_return(0))
        maze = maze_of(state)
        (first, second), mover = map(maze.distance, (0, 1)), int(state.current_player())
        # A step counts for more near the goal, so walls are spent before it is too late.
        urgency = 6 / (first + mover / 2) - 6 / (second + (1 - mover) / 2)
        return second - first + urgency + _WALL * (maze.walls_left[0] - maze.walls_left[1])

    def worth_trying(self, state: Any) -> list[int]:
        maze, other = maze_of(state), 1 - state.current_player()
        pawn, goal = 1 << maze.pawns[other], GOALS[other]
        out, back = maze.spread(pawn, goal), maze.spread(goal, pawn)
        way = sum(near & far for near, far in zip(out, reversed(back), strict=True))
        crossed = {"h": (way & way >> SIZE, 0b11), "v": (way & way >> 1, 1 | 1 << SIZE)}

        def is_worth_it(action: int) -> bool:
            square, kind = wall_of(action)
            return not kind or bool(crossed[kind][0] >> square & crossed[kind][1])

        return list(filter(is_worth_it, state.legal_actions()))


ENGINE = QuoridorEngine(reference_budget=2, levels=[Level(3), Level(4)])
