"""The interpreter that plays any rule set.

States are small and immutable, as searches make millions.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from arena_games.families.invented import geometry
from arena_games.families.invented.geometry import ROW, Squares, each, every_way, name_of, shifted
from arena_games.families.invented.parts import (
    COUNTED,
    FORBIDDING,
    SHAPES,
    STAR_POINTS,
    STEPS,
    Effect,
    Goal,
    Kind,
    Limit,
    RuleSet,
    Shape,
    Step,
)

Board = tuple[Squares, Squares, Squares]
"""The mover's pieces, the other seat's, and the free squares."""

_SIDES = every_way((0, 1))
_ZONES: dict[Limit, Callable[[int, int], bool]] = {
    Limit.SAME_LINE: lambda columns, rows: not (columns and rows),
    Limit.OTHER_LINE: lambda columns, rows: not (columns and rows),
    Limit.TOUCHING: lambda columns, rows: max(columns, rows) <= 1,
    Limit.APART: lambda columns, rows: max(columns, rows) <= 1,
    Limit.SAME_DIAGONAL: lambda columns, rows: columns == rows,
    Limit.KNIGHTS_MOVE: lambda columns, rows: columns * rows == 2,
}
"""For each limit, a test of whether a square at this distance from the last move is in its zone."""


@dataclass(slots=True, eq=False)
class Move:
    action: str
    squares: Squares
    """Where a stone is placed, where a piece lands, or the counters that are taken."""
    origin: Squares = 0


class State(NamedTuple):
    seat: int
    """The seat on turn, whose pieces and points are the `own` ones."""
    own: Squares
    other: Squares
    free: Squares
    """The empty squares, or in a game of taking those that hold a counter."""
    previous: Squares = 0
    """The squares of the previous move, if the game's limit needs them."""
    own_points: int = 0
    other_points: int = 0
    winner: int | None = None
    """The seat that has reached the goal. A game also ends when there is no move."""


class Interpreter:
    def __init__(self, rules: RuleSet) -> None:
        self.rules, self._board = rules, rules.board
        self.start = State(0, *rules.pieces, self._board & ~sum(rules.pieces))
        self.ways = _ways_of(rules.shape) if rules.shape else ()
        """For each way to turn the shape, the bits from its first square to each of the others."""
        self._takes, self._moves_pieces = rules.kind is Kind.TAKING, rules.kind.moves_pieces
        self._trails = rules.kind is Kind.CAPTURES or rules.effect is Effect.TRAIL
        self._scores_counters = rules.goal is Goal.MOST_COUNTERS
        self._remembers = rules.limit not in (None, Limit.MUST_CAPTURE)
        self._extra = rules.stars if rules.extra_moves else 0
        self._homes = [
            geometry.rectangle(rules.width, [row]) * (rules.kind is Kind.RACE)
            for row in (rules.height - 1, 0)
        ]
        self._placings = [] if self._moves_pieces else [*self._runs()]
        self._steps = [self._steps_of(seat) for seat in (0, 1) if self._moves_pieces]
        effects: dict[Effect | None, Callable[[Squares, Squares, Squares, Squares], Board]] = {
            Effect.TURN_BESIDE: _turn_beside,
            Effect.TURN_CORNERS: _turn_corners,
            Effect.TRAP: _trap,
            Effect.PUSH: _push,
            Effect.OPPOSITE: self._clear_opposite,
            Effect.FALL: self._fall,
        }
        self._effect = effects.get(rules.effect)
        judges: dict[Goal, Callable[[int, Squares, Squares, int], int | None]] = {
            Goal.MAKE_SHAPE: self._maker,
            Goal.AVOID_SHAPE: self._avoider,
            Goal.GET_HOME: self._first_home,
            Goal.CAPTURE_SOME: self._captor,
        }
        self._judge = judges.get(rules.goal)

    def moves(self, state: State) -> list[Move]:
        """Return the legal moves. There are none once the game is over."""
        if state.winner is not None:
            return []
        moves, limit, previous = self.moves_without_limit(state), self.rules.limit, state.previous
        if not previous:
            if limit is not Limit.MUST_CAPTURE:
                return moves
            zone = state.other
        elif limit is Limit.OTHER_NUMBER:
            taken = previous.bit_count()
            return [move for move in moves if move.squares.bit_count() != taken] or moves
        else:
            zone = _zone(limit, previous)
            if limit in FORBIDDING:
                return [move for move in moves if not move.squares & zone] or moves
        return [move for move in moves if move.squares & zone] or moves

    def moves_without_limit(self, state: State) -> list[Move]:
        if not self._moves_pieces:
            used = self._board ^ state.free
            return [move for move in self._placings if not move.squares & used]
        steps, free, other = self._steps[state.seat], state.free, state.other
        return [
            move
            for piece in each(state.own)
            for move, if_free, if_other in steps[piece]
            if if_free & free or if_other & other
        ]

    def after(self, state: State, move: Move) -> State:
        seat, own, other, free, _, points, other_points, _ = state
        squares = move.squares
        free &= ~squares
        if not self._takes:
            own, other = own ^ move.origin | squares, other & ~squares
            if not self._trails:
                free |= move.origin
        elif self._scores_counters:
            points += self._worth(squares)
        if self._effect:
            own, other, free = self._effect(squares, own, other, free)
        if squares & self._homes[seat]:
            own, free, points = own ^ squares, free | squares, points + 1
        winner = self._judge(seat, own, other, points) if self._judge else None
        previous = squares if self._remembers else 0
        if squares & self._extra:
            return State(seat, own, other, free, previous, points, other_points, winner)
        return State(1 - seat, other, own, free, previous, other_points, points, winner)

    def winner(self, ended: State) -> int:
        """Return who has won, in a position with no legal move."""
        if ended.winner is not None:
            return ended.winner
        if self.is_tied(ended):
            return self.rules.wins_ties
        if self.rules.goal in COUNTED:
            first, second = self.scores(ended)
            return int(second > first)
        return ended.seat if self.rules.goal is Goal.GET_STUCK else 1 - ended.seat

    def is_tied(self, ended: State) -> bool:
        if self.rules.goal in COUNTED:
            return len(set(self.scores(ended))) == 1
        return self.rules.shape is not None and ended.winner is None

    def scores(self, state: State) -> tuple[int, int]:
        """Return how much each seat has of what the goal counts."""
        own = self._score(state.own, state.other, state.own_points)
        other = self._score(state.other, state.own, state.other_points)
        return (other, own) if state.seat else (own, other)

    def shapes_in(self, stones: Squares) -> int:
        count = 0
        for way in self.ways:
            firsts = stones
            for bits in way:
                firsts &= stones >> bits
            count += firsts.bit_count()
        return count

    def _score(self, own: Squares, other: Squares, points: int) -> int:
        if self._takes or self._homes[0]:
            return points
        if self._moves_pieces:
            return self.rules.pieces[0].bit_count() - other.bit_count()
        if self.ways:
            return self.shapes_in(own)
        is_group = self.rules.goal is Goal.LARGEST_GROUP
        return geometry.largest_group(own) if is_group else self._worth(own)

    def _worth(self, squares: Squares) -> int:
        return squares.bit_count() + (STAR_POINTS - 1) * (squares & self.rules.stars).bit_count()

    def _maker(self, seat: int, own: Squares, other: Squares, points: int) -> int | None:
        if self.shapes_in(own):
            return seat
        return 1 - seat if self._effect is _push and self.shapes_in(other) else None

    def _avoider(self, seat: int, own: Squares, other: Squares, points: int) -> int | None:
        maker = self._maker(seat, own, other, points)
        return None if maker is None else 1 - maker

    def _first_home(self, seat: int, own: Squares, other: Squares, points: int) -> int | None:
        return seat if points >= self.rules.target else None

    def _captor(self, seat: int, own: Squares, other: Squares, points: int) -> int | None:
        return seat if self._score(own, other, points) >= self.rules.target else None

    def _clear_opposite(self, moved: Squares, own: Squares, other: Squares, free: Squares) -> Board:
        return own, other, free & ~_opposite(moved, self.rules.width, self.rules.height)

    def _fall(self, moved: Squares, own: Squares, other: Squares, free: Squares) -> Board:
        while falling := free & (self._board & ~free) << ROW:
            free ^= falling | falling >> ROW
        return own, other, free

    def _runs(self) -> Iterator[Move]:
        """Yield every way to take counters. Placing a stone is like taking a single one."""
        rules = self.rules
        onwards = [way for step in rules.steps for way in every_way(STEPS[step]) if way > (0, 0)]
        for first in each(self._board):
            if not self._takes or 1 in rules.lengths:
                yield Move(f"[{name_of(first)}]", first)
            for way in onwards:
                last = run = first
                for length in range(2, max(rules.lengths) + 1):
                    if not (last := shifted(last, way) & self._board):
                        break
                    run |= last
                    if length in rules.lengths:
                        yield Move(f"[{name_of(first)} {name_of(last)}]", run)

    def _steps_of(self, seat: int) -> dict[Squares, list[tuple[Move, Squares, Squares]]]:
        """Return the moves from each square.

        With each are its target as a quiet move and its target as a capture, or 0 if it cannot be
        one.
        """
        rules, forward = self.rules, -1 if seat else 1
        ways = [
            (way, step in rules.steps, step in rules.capturing_steps)
            for step in Step
            if step in rules.steps + rules.capturing_steps
            for way in every_way(STEPS[step])
            if rules.kind is not Kind.RACE or way[1] * forward > 0
        ]
        return {
            origin: [
                (Move(f"[{name_of(origin)} {name_of(to)}]", to, origin), to * quiet, to * captures)
                for way, quiet, captures in ways
                if (to := shifted(origin, way) & self._board)
            ]
            for origin in each(self._board)
        }


@lru_cache(maxsize=256)
def interpreter_of(rules: RuleSet) -> Interpreter:
    return Interpreter(rules)


def _turn_beside(moved: Squares, own: Squares, other: Squares, free: Squares) -> Board:
    turned = other & geometry.beside(moved)
    return own | turned, other ^ turned, free


def _turn_corners(moved: Squares, own: Squares, other: Squares, free: Squares) -> Board:
    turned = other & geometry.at_the_corners(moved)
    return own | turned, other ^ turned, free


def _trap(moved: Squares, own: Squares, other: Squares, free: Squares) -> Board:
    for near, far in _two_in_line(moved):
        if near & other and far & own:
            other ^= near
    return own, other, free


def _push(moved: Squares, own: Squares, other: Squares, free: Squares) -> Board:
    for near, far in _two_in_line(moved):
        if near & other and far & free:
            other, free = other ^ (near | far), free ^ (near | far)
    return own, other, free


@cache
def _two_in_line(square: Squares) -> list[tuple[Squares, Squares]]:
    return [(shifted(square, (x, y)), shifted(square, (2 * x, 2 * y))) for x, y in _SIDES]


@cache
def _opposite(squares: Squares, width: int, height: int) -> Squares:
    places = map(geometry.place_of, each(squares))
    return sum(geometry.at(width - 1 - column, height - 1 - row) for column, row in places)


@cache
def _zone(limit: Limit, previous: Squares) -> Squares:
    if previous.bit_count() > 1:
        return geometry.union(_zone(limit, square) for square in each(previous))
    (x, y), side = geometry.place_of(previous), range(len(geometry.COLUMNS))
    is_in = _ZONES[limit]
    return sum(geometry.at(c, r) for c in side for r in side if is_in(abs(c - x), abs(r - y)))


@cache
def _ways_of(shape: Shape) -> tuple[tuple[int, ...], ...]:
    ways = (way for form in SHAPES[shape] for way in geometry.turned(form))
    in_bits = (sorted(row * ROW + column for column, row in way) for way in ways)
    return tuple(sorted({tuple(bits - first for bits in rest) for first, *rest in in_bits}))
