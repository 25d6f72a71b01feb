"""The engine of a puzzle in which the length of the shortest solution can be worked out."""

import math
import random
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from arena_games.bots.choosing import best
from arena_games.engines import Engine, Position, solving

State = TypeVar("State", bound=Hashable)
Cell = tuple[int, int]

NEVER = math.inf
"""The solution length of a move after which the puzzle cannot be solved."""


@dataclass(frozen=True, kw_only=True)
class ShortestPath(Engine):
    """An engine that values each move of a puzzle by the shortest solution that starts with it.

    A move that leaves no solution within the move limit is worth the credit earned by then. Once no
    move leaves a solution, the engine plays for partial credit and grades nothing.
    """

    lengths: Callable[[Any, Sequence[str]], Mapping[str, float]]
    """Returns the length of the shortest solution that starts with each move.

    It is given the rules of an imagined match, and the wanted moves.
    """
    credit_after: Callable[[Any, str], float] | None = None
    """Returns the partial credit after a move, faster than playing it would."""
    limits_moves: bool = True
    """Whether the match ends after `state.max_turns` moves."""
    method: str = (
        "Judged exactly, by the shortest solution after each move. A wasted move loses a little. "
        "A blunder leaves no solution within the move limit, and later moves are not judged."
    )
    blunder: float = 0.45

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        game, rules = position.game, position.imagine(rng).rules
        lengths, made = self.lengths(rules, wanted), rules.state.turn
        if not (in_time := self._in_time(rules, lengths)):
            return {}
        fewest = made + min(in_time.values())
        merits = {
            move: solving.solved(game, made + in_time[move], fewest)
            if move in in_time
            else solving.unsolved(game, self._credit(position, rules, move, rng))
            for move in lengths
        }
        return solving.as_values(game, merits)

    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        rules = position.imagine(rng).rules
        lengths = self.lengths(rules, ())
        if in_time := self._in_time(rules, lengths):
            return best(sorted(in_time), lambda move: -in_time[move], rng)

        def promise(move: str) -> tuple[float, float]:
            return self._credit(position, rules, move, rng), -lengths[move]

        return best(sorted(lengths), promise, rng)

    def _in_time(self, rules: Any, lengths: Mapping[str, float]) -> dict[str, int]:
        limit = rules.state.max_turns if self.limits_moves else rules.game.turn_cap
        left = limit - rules.state.turn
        return {move: int(length) for move, length in lengths.items() if length <= left}

    def _credit(self, position: Position, rules: Any, move: str, rng: random.Random) -> float:
        if self.credit_after:
            return self.credit_after(rules, move)
        match = position.imagine(rng)
        match.apply(move)
        return float((match.rewards or match.rules.rewards_at_cap())[0])


def distances(
    ends: Iterable[State], before: Callable[[State], Iterable[State]]
) -> dict[State, int]:
    """Return the fewest moves to an end, for each state that has a way there.

    `before` gives the states from which one move leads to a state.
    """
    found = dict.fromkeys(ends, 0)
    queue = list(found)
    for state in queue:
        for earlier in before(state):
            if earlier not in found:
                found[earlier] = found[state] + 1
                queue.append(earlier)
    return found


def steps_from(cell: Cell, length: int = 1) -> dict[str, Cell]:
    """Return the row and column that lie this far from the cell in each direction."""
    row, column = cell
    return {
        "[up]": (row - length, column),
        "[down]": (row + length, column),
        "[left]": (row, column - length),
        "[right]": (row, column + length),
    }
