"""Collecting garbage on a schedule that keeps the pauses short or rare.

Left alone, Python pauses for 20 ms every few seconds at 3,000 live matches, and for half a second
whenever enough of them have moved. Only closed connections leave much to collect.
"""

import asyncio
import gc
import sys

YOUNG_SECONDS = 0.2
GROWTH = 1.5
"""A full collection waits until the heap is this many times what the last one left."""
_NEVER = 2**30


async def keep_collecting() -> None:
    gc.freeze()  # Or every full collection walks all that was imported.
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    kept = sys.getallocatedblocks()
    while True:
        for _ in range(10):
            await asyncio.sleep(YOUNG_SECONDS)
            gc.collect(1)
        if sys.getallocatedblocks() > GROWTH * kept:
            gc.collect()
            kept = sys.getallocatedblocks()
