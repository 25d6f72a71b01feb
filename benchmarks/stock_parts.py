"""`arena`, but its server does without one of our changes at a time, chosen by the clock."""

import asyncio
import gc
import os
import random
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

TURN_SECONDS = 2
START = "start-turns"
"""The file in the data folder whose presence says that all the matches have begun."""
NAMES = (
    "Nothing",
    "Scheduled garbage collection",
    "Prepared statements",
    "Batches of moves",
)


def name_at(moment: float) -> str:
    """Return the name of the change that is switched off at this moment.

    The order changes with each round, so that no periodic job always falls in one turn.
    """
    round_number, turn = divmod(int(moment / TURN_SECONDS), len(NAMES))
    return random.Random(round_number).sample(NAMES, len(NAMES))[turn]


def _unprepared(connection: Any, statement: str, values: Sequence[object]) -> list[Any]:
    cursor = connection.execute(statement, values, prepare=False)
    return [] if cursor.rownumber is None else list(cursor.fetchall())


async def _not_committed(reply: object) -> bool:
    return False


@contextmanager
def _pythons_own_collections() -> Iterator[None]:
    ours = gc.get_threshold()
    gc.set_threshold(700, 10, 10)
    with patch("arena_site.server.garbage.gc"):
        yield
    gc.set_threshold(*ours)


def _without(name: str) -> AbstractContextManager[object]:
    changes: list[AbstractContextManager[object]] = [
        nullcontext(),
        _pythons_own_collections(),
        patch("arena_lib.prepared.execute", _unprepared),
        patch("matches.sockets.seats._moves.run", _not_committed),
    ]
    return changes[NAMES.index(name)]


async def _take_turns() -> None:
    try:
        while not (Path(os.environ["ARENA_DATA_DIR"]) / START).exists():  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        while True:
            now = time.time() + 0.01  # A sleep may end a little early.
            with _without(name_at(now)):
                await asyncio.sleep(TURN_SECONDS - now % TURN_SECONDS + 0.01)
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(1)  # Otherwise every turn would measure the same thing.


def _start(keep_collecting: Any, connections: Any) -> Any:
    """Stand in for the first task that the server starts, and run it beside the turns."""

    async def both() -> None:
        await asyncio.gather(keep_collecting(connections), _take_turns())

    return both()


def _as_this_program(start: Any, *command: str, **options: Any) -> Any:
    """Start a web process for the front, with this module in place of `arena`'s."""
    ours = ["benchmarks.stock_parts" if part == "arena_site" else part for part in command]
    return start(*ours, **options)


if __name__ == "__main__":
    from arena_site.cli import main
    from arena_site.server import garbage

    collecting = partial(_start, garbage.keep_collecting)
    starting = partial(_as_this_program, asyncio.create_subprocess_exec)
    with (
        patch.object(garbage, "keep_collecting", collecting),
        patch("asyncio.create_subprocess_exec", starting),
    ):
        main()
