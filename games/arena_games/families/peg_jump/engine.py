"""Peg Jump's solver, which tries every order of jumps. A set of holes has a bit for each."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from arena_games.engines.solving import Solver

Jump = tuple[int, int]
"""A jump as two bitmasks: the two holes that need a peg, and all three of its holes."""


@cache
def _most_jumps(jumps: tuple[Jump, ...]) -> Callable[[int], int]:
    """Return a function from the pegs to how many of these jumps can be made in a row."""

    @cache
    def most(pegs: int) -> int:
        after = (pegs ^ three for two, three in jumps if pegs & three == two)
        return 1 + max(map(most, after), default=-1)

    return most


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    pegs = sum(1 << hole for hole, has_peg in enumerate(rules.data["board"]) if has_peg)
    jumps = {
        f"[{start} {end}]": (1 << start | 1 << over, 1 << start | 1 << over | 1 << end)
        for start, over, end in rules.env.ALLOWED_MOVES
    }
    most, made = _most_jumps(tuple(jumps.values())), rules.state.turn
    needed = made + pegs.bit_count() - 1
    return {move: (made + 1 + most(pegs ^ jumps[move][1])) / needed for move in rules.legal_moves()}


ENGINE = Solver(
    merits=_merits,
    method="Judged exactly. A blunder leaves at least one more peg at the end than was needed.",
    blunder=0.15,
)
