"""The engine of ultimate tic-tac-toe, which is OpenSpiel's Monte Carlo search."""

from dataclasses import dataclass
from typing import Any

from arena_games.engines import Level, Position
from arena_games.engines.openspiel import OpenSpielSearch

_GRADING_SIMULATIONS = 3000


@dataclass(frozen=True, kw_only=True)
class UltimateEngine(OpenSpielSearch):
    def game_name(self, position: Position) -> str:
        return "ultimate_tic_tac_toe"

    def actions(self, state: Any, move: str) -> list[int]:
        """Return a move's actions.

        In OpenSpiel, a free choice of small board is an action of its own.
        """
        board, cell = map(int, move[1:-1].split())
        is_free = state.action_to_string(state.legal_actions()[0]).startswith("Choose")
        return [board, cell] if is_free else [cell]


ENGINE = UltimateEngine(
    reference_budget=60,
    levels=tuple(map(Level, (130, 350, 1000, 2500, 7000, 20_000))),
    method=(
        f"Judged by OpenSpiel's Monte Carlo search, with {_GRADING_SIMULATIONS:,} simulations a "
        "move, and exactly where it can prove the result. A blunder lowers the expected score by "
        "20 points in 100 or more."
    ),
    grading_budget=_GRADING_SIMULATIONS,
    blunder=0.4,
)
