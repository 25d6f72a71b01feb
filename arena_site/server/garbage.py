"""Collecting garbage on a schedule that keeps the pauses short or rare.

Left alone, Python pauses for 20 ms every few seconds at 3,000 live matches, and for half a second
whenever enough of them have moved.
"""

import asyncio
import gc
import sys
from collections.abc import Sized
from typing import Any

YOUNG_SECONDS = 0.2
GROWTH = 1.5
"""A full collection runs once the heap is this many times the size expected for its connections."""
BLOCKS_A_CONNECTION = 275
_NEVER = 2**30


async def keep_collecting(connections: Sized = ()) -> None:
    def explained() -> int:
        return BLOCKS_A_CONNECTION * len(connections)

    gc.freeze()  # Otherwise every full collection scans all the imported modules.
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    kept = sys.getallocatedblocks() - explained()
    while True:
        for _ in range(100):
            await asyncio.sleep(YOUNG_SECONDS)
            gc.collect(1)
        if sys.getallocatedblocks() > GROWTH * (kept + explained()):
            gc.collect()
            kept = sys.getallocatedblocks() - explained()


def break_cycles(protocol: Any) -> None:
    """Break the two cycles that would keep a finished socket until a full collection."""
    if protocol.transport is None and getattr(protocol, "channel", None):
        protocol.channel.requests.clear()  # A request that has become a socket.
    elif hasattr(protocol, "is_closed"):
        protocol.is_closed.addCallback(lambda _itself: None)
