"""The chess engine, which runs Stockfish as a subprocess where it is installed."""

import atexit
import os
import random
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from threading import Lock, Thread
from typing import TYPE_CHECKING

from arena_games.engines import Engine, Level, Position

if TYPE_CHECKING:
    from chess import Move
    from chess.engine import SimpleEngine

_GRADING_NODES = 20_000
_VARIED_MOVES, _VARIED_AMONG, _NEARLY_BEST = 6, 4, 0.06
"""How many opening moves are varied, among how many candidates, and how near the best those are.

A level picks any of the candidates, so that matches differ.
"""
_one_search_at_a_time = Lock()


@dataclass(frozen=True, kw_only=True)
class Stockfish(Engine):
    """An engine that runs Stockfish, with a budget in nodes.

    Levels limit nodes, because Stockfish's own weaker settings use a seed that cannot be set.
    """

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        found = dict(_search(position, budget))
        if others := [move for move in wanted if move not in found]:
            # No other move can be better than the one that a search of them all has chosen.
            (best,) = found.values()
            nodes = budget * min(len(others), 5)
            searched = _search(position, nodes, len(others), others)
            found |= {move: min(value, best) for move, value in searched}
        return found

    def choose(self, position: Position, budget: int, rng: random.Random) -> str:
        lines = _VARIED_AMONG if len(position.earlier_actions) < _VARIED_MOVES else 1
        nodes = max(1, round(budget * lines * rng.uniform(0.8, 1.25)))
        found = dict(_search(position, nodes, lines))
        return rng.choice([m for m in found if found[m] >= max(found.values()) - _NEARLY_BEST])


def _search(
    position: Position, nodes: int, lines: int = 1, only: Sequence[str] = ()
) -> Iterator[tuple[str, float]]:
    import chess.engine

    def move_of(action: str) -> "Move":
        return chess.Move.from_uci(action[1:-1])

    board = chess.Board()
    for action in position.earlier_actions:  # From a position alone it would miss repetitions.
        board.push(move_of(action))
    with _one_search_at_a_time:
        found = _running().analyse(
            board,
            chess.engine.Limit(nodes=nodes),
            multipv=lines,
            root_moves=[*map(move_of, only)] or None,
            game=object(),  # A new game clears its tables, so no search depends on an earlier one.
        )
    for line in found:
        score = line["score"].relative
        yield f"[{line['pv'][0].uci()}]", 2 * score.wdl(model="lichess").expectation() - 1


@cache
def _program() -> str | None:
    """Return the path of Stockfish, or None if it is not installed.

    Debian puts it in /usr/games, which a service's PATH lacks.
    """
    return shutil.which("stockfish", path=f"{os.environ.get('PATH', os.defpath)}:/usr/games")


@cache
def _version() -> str:
    said = subprocess.run([str(_program())], input="quit", capture_output=True, text=True).stdout
    return said.partition(" by ")[0].strip()


@cache
def _running() -> "SimpleEngine":
    from chess.engine import SimpleEngine

    # The library's thread is a daemon only if its maker is. Otherwise the program could never end.
    started = Future[SimpleEngine]()

    def start() -> None:
        try:
            started.set_result(SimpleEngine.popen_uci(str(_program()), timeout=None))
        except Exception as error:
            started.set_exception(error)

    Thread(target=start, daemon=True).start()
    engine = started.result()
    atexit.register(engine.close)
    engine.configure({"Threads": 1, "Hash": 1})
    return engine


ENGINE = Stockfish(
    levels=[
        *(Level(1, share) for share in (0.3, 0.6, 0.85)),
        *(Level(nodes) for nodes in (100, 800, 2000, 4000, 8000, 18_000, 40_000)),
    ],
    method=(
        f"Judged by Stockfish, with {_GRADING_NODES:,} positions a move. A blunder lowers the "
        "expected score by 15 points in 100 or more."
    ),
    grading_budget=_GRADING_NODES,
    blunder=0.3,
    is_installed=lambda: _program() is not None,
    needs="Stockfish",
    how_to_install="Install the package stockfish from Debian, Homebrew or conda-forge.",
    version=_version,
)
