"""The solver of Lights Out. A set of lights or of presses is a number with a bit for each cell."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, product
from typing import Any

from arena_games.engines.shortest_paths import ShortestPath


@cache
def _flipped_by(size: int) -> dict[str, int]:
    """Return the lights that each press flips, in the order of the cells."""
    cells = list(product(range(size), repeat=2))
    return {
        f"[{row} {column}]": sum(
            1 << at for at, (r, c) in enumerate(cells) if abs(r - row) + abs(c - column) <= 1
        )
        for row, column in cells
    }


@lru_cache(maxsize=4096)
def _solutions(size: int, lights: int) -> list[int]:
    """Return every set of presses that turns off these lights.

    Each set of presses on the top row is tried. A lower cell is pressed if the one above is lit.
    """
    found, flips = [], list(_flipped_by(size).values())
    for top in range(1 << size):
        lit, presses = lights, 0
        for at, flipped in enumerate(flips):
            if (top >> at if at < size else lit >> (at - size)) & 1:
                lit, presses = lit ^ flipped, presses | 1 << at
        if not lit:
            found.append(presses)
    return found


def _lights(rules: Any) -> int:
    return sum(1 << at for at, lit in enumerate(chain(*rules.data["grid"])) if lit)


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, int]:
    solutions = _solutions(rules.env.size, _lights(rules))
    return {
        move: 1 + min((presses ^ 1 << at).bit_count() for presses in solutions)
        for at, move in enumerate(_flipped_by(rules.env.size))
    }


def _credit_after(rules: Any, move: str) -> float:
    lit = _lights(rules) ^ _flipped_by(rules.env.size)[move]
    return float(max(0, 1 - lit.bit_count() / rules.env._initial_on))


ENGINE = ShortestPath(lengths=_lengths, credit_after=_credit_after)
