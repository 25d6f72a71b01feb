"""Alpha-beta search, for a two-player game with no luck or secrets that brings its own `Tree`.

Its budget counts positions. It searches one move deeper at a time until that is spent.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from arena_games.engines import Engine, Position

State = tuple[int, ...]

_VARIED_MOVES, _OPENING_NOISE = 6, 0.08
"""How many opening moves are varied, and how close to the best a move must then be to be played.

This makes matches differ.
"""


class Tree:
    """A game's rules in a form that is fast to search. The sides always take turns.

    Every value is for the side on turn, from -1 (lost) to 1 (won).
    """

    def ending(self, state: State) -> float | None:
        """Return the result if the game is over, or if the result is plain without a search."""
        raise NotImplementedError

    def moves(self, state: State) -> list[int]:
        """Return the legal moves, most promising first. A side that has none has lost."""
        raise NotImplementedError

    def after(self, state: State, move: int) -> State:
        raise NotImplementedError

    def guess(self, state: State) -> float:
        """Estimate the value, strictly between -1 and 1.

        Return -1 if only an urgent move can help.
        """
        raise NotImplementedError

    def urgent_moves(self, state: State) -> list[int]:
        """Return the moves to follow past the depth limit, such as captures. They must run out."""
        return []


class Finding(NamedTuple):
    value: float
    depth: int
    is_exact: bool


class _BudgetSpentError(Exception):
    pass


class Search:
    """The search of one position. It remembers which moves were good, and tries those first."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._nodes, self._limit, self._guesses = 0, math.inf, 0
        self._bounds: dict[tuple[State, int], tuple[float, float, bool]] = {}
        self._best_moves: dict[State, int] = {}
        self._cutoffs: dict[int, int] = defaultdict(int)

    def value(self, after: State, depth: int) -> float:
        """Return a move's value to its player, given the state after it and a depth to search."""
        self._limit = math.inf
        return -self._negamax(after, depth, -1, 1)

    def each(self, moves: Mapping[str, State], budget: int) -> dict[str, Finding]:
        """Return the value of every move, given the state after each.

        The moves share the budget.
        """
        found: dict[str, Finding] = {}
        unsettled, limit = list(moves), self._nodes + budget
        with suppress(_BudgetSpentError):
            for depth in count():
                self._limit = limit if depth else math.inf
                for move in unsettled:
                    guesses = self._guesses
                    value = -self._negamax(moves[move], depth, -1, 1)
                    found[move] = Finding(value, depth, abs(value) == 1 or guesses == self._guesses)
                if not (unsettled := [move for move in unsettled if not found[move].is_exact]):
                    break
        return found

    def best(
        self, moves: Mapping[str, State], budget: int, bonuses: Mapping[str, float]
    ) -> tuple[str, Finding]:
        """Return the best move and its value.

        A move's bonus counts only if its value is not decided.
        """
        order, limit, found = list(moves), self._nodes + budget, Finding(-1, 0, False)
        for move in order:
            if self._tree.ending(moves[move]) == -1:
                return move, Finding(1, 0, True)
        with suppress(_BudgetSpentError):
            for depth in count():
                self._limit, guesses, to_beat = limit if depth else math.inf, self._guesses, -1.0
                for move in list(order):
                    bonus = bonuses.get(move, 0)
                    floor = min(max(-1, to_beat - bonus), math.nextafter(1, 0))
                    if (value := -self._negamax(moves[move], depth, -1, -floor)) > floor:
                        order.insert(0, order.pop(order.index(move)))
                        found, to_beat = Finding(value, depth, False), value + bonus
                        if value == 1:
                            return move, Finding(1, depth, True)
                if to_beat == -1:  # All is lost, and the first move has held out longest.
                    return order[0], Finding(-1, depth, True)
                if guesses == self._guesses:
                    return order[0], found._replace(is_exact=True)
        return order[0], found

    def _negamax(self, state: State, depth: int, floor: float, ceiling: float) -> float:
        """Return the state's value. At or beyond the floor or the ceiling, it is only a bound."""
        tree = self._tree
        self._nodes += 1
        if self._nodes > self._limit:
            raise _BudgetSpentError
        if (ending := tree.ending(state)) is not None:
            return ending
        if depth == 0:
            self._guesses += 1
            best = tree.guess(state)
            for move in tree.urgent_moves(state) if best < ceiling else ():
                value = -self._negamax(tree.after(state, move), 0, -ceiling, -max(floor, best))
                if (best := max(best, value)) >= ceiling:
                    break
            return best
        if known := self._bounds.get((state, depth)):
            low, high, was_guessed = known
            if low >= ceiling or high <= floor or low == high:
                self._guesses += was_guessed
                return low if low >= ceiling else high
        moves = sorted(tree.moves(state), key=self._cutoffs.__getitem__, reverse=True)
        if (first := self._best_moves.get(state)) is not None:
            moves.insert(0, moves.pop(moves.index(first)))
        best, guesses = -1.0, self._guesses
        for move in moves:
            value = -self._negamax(tree.after(state, move), depth - 1, -ceiling, -max(floor, best))
            if value > best:
                best, self._best_moves[state] = value, move
                if best >= ceiling:
                    self._cutoffs[move] += depth * depth
                    break
        low, high = best if best > floor else -1, best if best < ceiling else 1
        self._bounds[state, depth] = low, high, guesses != self._guesses
        return best


@dataclass(frozen=True, kw_only=True)
class AlphaBeta(Engine):
    noise: float = 1
    """The most that chance adds to a move's value when a level chooses with a budget of 1."""

    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        """Return the game's tree, and the state after each legal move."""
        raise NotImplementedError

    def choose(self, position: Position, budget: int, rng: random.Random) -> str:
        """Return the best move after adding random noise to the values.

        The noise shrinks as the budget grows, so that strength rises smoothly with it.
        """
        if len(legal := position.legal) == 1:
            return legal[0]
        tree, after = self.moves_of(position)
        is_opening = len(position.earlier_actions) < _VARIED_MOVES
        noise = max(self.noise * budget ** (-2 / 3), _OPENING_NOISE * is_opening)
        bonuses = {move: noise * rng.random() for move in legal}
        shuffled = {move: after[move] for move in rng.sample(legal, len(legal))}
        return Search(tree).best(shuffled, budget, bonuses)[0]

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        """Find the best move within the budget, then value each wanted move at the same depth."""
        tree, after = self.moves_of(position)
        search = Search(tree)
        best_move, best = search.best(after, budget, {})
        found = {best_move: best.value}
        for move in wanted:
            if move in after and move not in found:
                value = search.value(after[move], best.depth)
                if best.is_exact and abs(value) < 1:  # It may be a slower win, so look further.
                    deeper = Search(tree).each({move: after[move]}, budget // 2)[move]
                    value = deeper.value if deeper.is_exact or deeper.depth > best.depth else value
                found[move] = min(value, best.value)
        return found


def bits(cells: int) -> Iterator[int]:
    """Yield each set bit of a bitboard, from the lowest."""
    while cells:
        yield (lowest := cells & -cells)
        cells ^= lowest


def bitboard(board: Sequence[Sequence[str]], *marks: str) -> int:
    """Return a bitboard of the cells that hold one of the marks.

    Its bits go row by row, with a spare bit after each row.
    """
    stride = len(board[0]) + 1
    return sum(
        1 << row * stride + column
        for row, cells in enumerate(board)
        for column, cell in enumerate(cells)
        if cell in marks
    )
