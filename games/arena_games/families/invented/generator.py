"""Draws rule sets from parts that go together, and says which are set aside for evaluation.

Any change here changes what seeds deal, and so needs a new rules version.
"""

import zlib
from dataclasses import replace
from random import Random

from arena_games.families.invented.geometry import Squares, at, each, place_of, rectangle
from arena_games.families.invented.parts import Effect, Goal, Kind, Limit, RuleSet, Shape, Step

SIZES = ("small", "medium", "large")
PARTS_SET_ASIDE = (Goal.LARGEST_GROUP, Limit.KNIGHTS_MOVE, Effect.PUSH, Effect.FALL)
_RECIPES_FOR_ONE_SET_ASIDE = 5

_GOALS = {
    Kind.LINES: [Goal.MAKE_SHAPE, Goal.AVOID_SHAPE, Goal.MOST_SHAPES],
    Kind.TERRITORY: [Goal.MOST_STONES, Goal.LARGEST_GROUP],
    Kind.RACE: [Goal.GET_HOME],
    Kind.CAPTURES: [Goal.CAPTURE_SOME, Goal.MOST_CAPTURES, Goal.MOVE_LAST],
    Kind.TAKING: [Goal.MOST_COUNTERS, Goal.MOVE_LAST, Goal.GET_STUCK],
}
_BY_DISTANCE = [
    *(Limit.SAME_LINE, Limit.OTHER_LINE, Limit.TOUCHING, Limit.APART),
    *(Limit.SAME_DIAGONAL, Limit.KNIGHTS_MOVE),
]
_MORE_LIMITS = {
    Kind.RACE: [Limit.MUST_CAPTURE],
    Kind.CAPTURES: [Limit.MUST_CAPTURE],
    Kind.TAKING: [Limit.OTHER_NUMBER],
}
_ON_STONES = [Effect.TURN_BESIDE, Effect.TURN_CORNERS, Effect.TRAP, Effect.PUSH]
_EFFECTS = {
    Kind.LINES: [*_ON_STONES, Effect.OPPOSITE],
    Kind.TERRITORY: _ON_STONES,
    Kind.RACE: [Effect.TRAP, Effect.OPPOSITE, Effect.TRAIL],  # With pushes it might never end.
    Kind.CAPTURES: [Effect.TRAP, Effect.PUSH, Effect.OPPOSITE],
    Kind.TAKING: [Effect.OPPOSITE, Effect.FALL],
}
_OF_THREE = [Shape.LINE_OF_3, Shape.STRAIGHT_3, Shape.CORNER, Shape.WEDGE]
_OF_FOUR = [Shape.LINE_OF_4, Shape.SQUARE, Shape.TEE, Shape.ZIGZAG]
_LENGTHS = [(1, 2), (1, 3), (1, 2, 3), (2, 3), (1, 2, 4)]

# Each of these has an entry for each of the SIZES.
_BOARDS = [[(4, 4), (5, 3)], [(5, 4), (5, 5), (6, 4)], [(6, 5), (6, 6), (7, 5)]]
_RACE_BOARDS = [[(3, 6), (4, 5)], [(4, 6), (5, 6), (6, 5)], [(5, 7), (6, 6), (6, 7)]]
_PIECES = [[3, 4], [4, 5], [6, 7]]
_STARS = [[2, 3], [3, 4, 5], [4, 5, 6]]
_MOST_SMALL_SQUARES = {Kind.LINES: 12, Kind.TERRITORY: 12, Kind.CAPTURES: 15, Kind.TAKING: 15}
"""The most squares of a small game of each kind, which keeps it within the solver's reach."""


def is_set_aside(rules: RuleSet) -> bool:
    """Return whether only evaluations may deal these rules.

    That goes by the recipe, which is the kind, the goal and the twists. So no game in training is
    one of these on another board.
    """
    recipe = (rules.kind, rules.goal, rules.limit, rules.effect, rules.extra_moves)
    lot = zlib.crc32(" ".join(map(str, recipe)).encode()) % _RECIPES_FOR_ONE_SET_ASIDE
    return lot == 0 or any(part is aside for part in recipe for aside in PARTS_SET_ASIDE)


def draw(rng: Random, size: str, kind: Kind, *, set_aside: bool) -> RuleSet:
    """Return a rule set, which has not been vetted."""
    scale = SIZES.index(size)
    while is_set_aside(rules := _recipe(rng, kind)) != set_aside:
        pass
    rules = _with_board(rng, rules, scale)
    if kind.moves_pieces:
        rules = _with_pieces(rng, rules, scale)
    elif kind is Kind.TAKING:
        ways = [(Step.STRAIGHT,), (Step.DIAGONAL,), (Step.STRAIGHT, Step.DIAGONAL)]
        rules = replace(rules, steps=rng.choice(ways), lengths=rng.choice(_LENGTHS))
    elif kind is Kind.LINES:
        rules = replace(rules, shape=rng.choice(_shapes_for(rules.goal, scale)))
    if rules.extra_moves or rules.goal in (Goal.MOST_STONES, Goal.MOST_COUNTERS):
        stars = _some(rng, rules.board & ~sum(rules.pieces), rng.choice(_STARS[scale]))
        rules = replace(rules, stars=stars)
    return rules


def _recipe(rng: Random, kind: Kind) -> RuleSet:
    """Return a goal and two twists, with no board yet."""
    goal = rng.choice(_GOALS[kind])
    spared = rng.choice(["limit", "effect", "extra moves", "extra moves"])
    if spared == "effect" and goal is Goal.MOST_STONES:  # The stones would never change hands.
        spared = "extra moves"
    return RuleSet(
        kind=kind,
        goal=goal,
        width=0,
        height=0,
        wins_ties=0 if goal is Goal.AVOID_SHAPE else 1,
        limit=None if spared == "limit" else rng.choice(_BY_DISTANCE + _MORE_LIMITS.get(kind, [])),
        effect=None if spared == "effect" else rng.choice(_EFFECTS[kind]),
        extra_moves=spared != "extra moves",
    )


def _with_board(rng: Random, rules: RuleSet, scale: int) -> RuleSet:
    is_race = rules.kind is Kind.RACE
    width, height = rng.choice((_RACE_BOARDS if is_race else _BOARDS)[scale])
    if is_race:
        blocked = _some(rng, rectangle(width, range(1, height - 1)), rng.randint(1, 2 + scale))
        return replace(rules, width=width, height=height, blocked=blocked)
    whole = rectangle(width, range(height))
    corners = sum(at(column, row) for column in (0, width - 1) for row in (0, height - 1))
    blocked = _some(rng, corners, rng.choice([0, 1, 2, 4] if scale else [0, 1]))
    blocked |= _some(rng, whole & ~blocked, rng.randint(1, 1 + scale))
    if not scale:
        too_many = (whole & ~blocked).bit_count() - _MOST_SMALL_SQUARES[rules.kind]
        blocked |= _some(rng, whole & ~blocked, max(0, too_many))
    return replace(rules, width=width, height=height, blocked=blocked)


def _with_pieces(rng: Random, rules: RuleSet, scale: int) -> RuleSet:
    count, board, is_race = rng.choice(_PIECES[scale]), rules.board, rules.kind is Kind.RACE
    if is_race:
        near = each(board & rectangle(rules.width, range(2 if scale else 1)))
        first = _some(rng, sum(each for each in near if _facing(each, rules) & board), count)
        second = _facing(first, rules)
        target = 2 if scale == 2 else rng.randint(1, 2)
    else:
        first = _some(rng, board, count)
        second = _some(rng, board & ~first, count)
        target = count - rng.randint(1, 2 if scale else 1)
    # One short step keeps a piece from being stranded, as before the last row of a race.
    steps = {rng.choice([Step.STRAIGHT, Step.DIAGONAL]), rng.choice([*Step])}
    capturing = {rng.choice([Step.STRAIGHT, Step.DIAGONAL, Step.KNIGHT]), rng.choice([*Step])}
    return replace(
        rules,
        pieces=(first, second),
        steps=tuple(step for step in Step if step in steps),
        capturing_steps=tuple(step for step in Step if step in capturing),
        target=target if rules.goal in (Goal.GET_HOME, Goal.CAPTURE_SOME) else 0,
    )


def _facing(squares: Squares, rules: RuleSet) -> Squares:
    """Return the same squares as they lie from the other end of the board."""
    return sum(at(column, rules.height - 1 - row) for column, row in map(place_of, each(squares)))


def _shapes_for(goal: Goal, scale: int) -> list[Shape]:
    """Return shapes that are neither made at once nor out of reach on a board of this size."""
    if not scale:
        return _OF_THREE
    if goal is Goal.MAKE_SHAPE:
        return [Shape.DIAGONAL_3, *_OF_FOUR]
    return [*_OF_THREE, Shape.DIAGONAL_3, *(_OF_FOUR if scale == 2 else [])]


def _some(rng: Random, squares: Squares, count: int) -> Squares:
    return sum(rng.sample([*each(squares)], min(count, squares.bit_count())))
