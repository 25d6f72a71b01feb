"""Slitherlink's solver, which lists every loop on the grid. A set of edges has a bit for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_games.engines.shortest_paths import Cell, ShortestPath

Edge = tuple[str, int, int]
Clues = tuple[tuple[int | None, ...], ...]


@cache
def _bits(rows: int, columns: int) -> dict[Edge, int]:
    across = product("h", range(rows + 1), range(columns))
    down = product("v", range(rows), range(columns + 1))
    return {edge: 1 << at for at, edge in enumerate([*across, *down])}


@cache
def _loops(rows: int, columns: int) -> NDArray[np.uint64]:
    """Return each loop once. It is traced from its first dot, which it leaves to the right."""
    bits, joined = _bits(rows, columns), defaultdict[Cell, list[tuple[Cell, int]]](list)
    for (way, row, column), bit in bits.items():
        end = (row, column + 1) if way == "h" else (row + 1, column)
        joined[row, column].append((end, bit))
        joined[end].append(((row, column), bit))

    def closed(first: Cell, dot: Cell, seen: set[Cell], edges: int) -> Iterator[int]:
        for after, bit in joined[dot]:
            if after == first and not edges & bit:
                yield edges | bit
            elif after > first and after not in seen:
                yield from closed(first, after, seen | {after}, edges | bit)

    loops: list[int] = []
    for row, column in product(range(rows), range(columns)):
        second = row, column + 1
        loops += closed((row, column), second, {second}, bits["h", row, column])
    return np.array(loops, np.uint64)


@lru_cache(maxsize=16)
def _solutions(clues: Clues) -> NDArray[np.uint64]:
    size = len(clues), len(clues[0])
    bits, loops = _bits(*size), _loops(*size)
    for r, c in product(*map(range, size)):
        if clues[r][c] is not None:
            sides = bits["h", r, c] | bits["h", r + 1, c] | bits["v", r, c] | bits["v", r, c + 1]
            loops = loops[np.bitwise_count(loops & np.uint64(sides)) == clues[r][c]]
    return loops


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, int]:
    env = rules.env
    bits, lines = _bits(env.R, env.C), {"h": env.h_edges, "v": env.v_edges}
    drawn = sum(bits[way, row, column] for way, edges in lines.items() for row, column in edges)
    after = np.array([drawn ^ bit for bit in bits.values()], np.uint64)
    wrong = np.bitwise_count(after[:, None] ^ _solutions(tuple(map(tuple, env.clues))))
    fewest = zip(bits, wrong.min(axis=1).tolist(), strict=True)
    return {f"[{way} {row} {column}]": 1 + count for (way, row, column), count in fewest}


ENGINE = ShortestPath(lengths=_lengths)
