"""Stockfish's opinion, where it is installed."""

import os
import shutil
from functools import cache
from typing import TYPE_CHECKING

from arena_games.reviews import Reviewer, Worth
from arena_games.steps import View

if TYPE_CHECKING:
    from chess.engine import SimpleEngine

_NODES = 20_000
"""A count and not a time, so that a busy machine judges alike."""


def _program() -> str | None:
    """Debian puts it in /usr/games, which a service's PATH lacks."""
    return shutil.which("stockfish", path=f"{os.environ.get('PATH', os.defpath)}:/usr/games")


@cache
def _engine() -> "SimpleEngine":
    from chess.engine import SimpleEngine  # The site asks only whether it is installed.

    engine = SimpleEngine.popen_uci(str(_program()), timeout=None)
    engine.configure({"Threads": 1, "Hash": 1})
    return engine


def _worth(view: View, action: str) -> Worth:
    import chess.engine

    board, move = chess.Board(), chess.Move.from_uci(action[1:-1])
    for earlier in view["earlier_actions"]:  # From a position alone it would miss repetitions.
        board.push_uci(earlier[1:-1])

    def search(only: list[chess.Move] | None) -> tuple[float, chess.Move]:
        limit = chess.engine.Limit(nodes=_NODES)
        found = _engine().analyse(board, limit, root_moves=only, game=object())
        return 2 * found["score"].relative.wdl(model="lichess").expectation() - 1, found["pv"][0]

    best, best_move = search(None)
    played = best if best_move == move else search([move])[0]
    return Worth(played, best, f"[{best_move.uci()}]")


REVIEWER = Reviewer(
    method=(
        f"Judged by Stockfish, with {_NODES:,} positions a move. A blunder lowers the expected "
        "score by 15 points in 100 or more."
    ),
    worth=_worth,
    blunder=0.3,
    is_installed=lambda: _program() is not None,
    needs="Stockfish",
)
