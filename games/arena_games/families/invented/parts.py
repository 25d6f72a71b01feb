"""The parts that an invented game is made of. A rule set is plain data, and holds no code."""

from dataclasses import dataclass
from enum import StrEnum, auto

from arena_games.families.invented.geometry import Offset, Squares, rectangle

STAR_POINTS = 3
"""What a stone or a counter is worth on a starred square, where any other is worth 1."""


class Kind(StrEnum):
    LINES = auto()
    TERRITORY = auto()
    RACE = auto()
    CAPTURES = auto()
    TAKING = auto()

    @property
    def moves_pieces(self) -> bool:
        return self in (Kind.RACE, Kind.CAPTURES)


class Goal(StrEnum):
    MAKE_SHAPE = auto()
    AVOID_SHAPE = auto()
    MOST_SHAPES = auto()
    MOST_STONES = auto()
    LARGEST_GROUP = auto()
    GET_HOME = auto()
    CAPTURE_SOME = auto()
    MOST_CAPTURES = auto()
    MOST_COUNTERS = auto()
    MOVE_LAST = auto()
    GET_STUCK = auto()


class Shape(StrEnum):
    LINE_OF_3 = auto()
    STRAIGHT_3 = auto()
    DIAGONAL_3 = auto()
    CORNER = auto()
    WEDGE = auto()
    LINE_OF_4 = auto()
    SQUARE = auto()
    TEE = auto()
    ZIGZAG = auto()


class Step(StrEnum):
    """A way in which a piece moves, or a direction in which a run of counters lies."""

    STRAIGHT = auto()
    DIAGONAL = auto()
    TWO_STRAIGHT = auto()
    TWO_DIAGONAL = auto()
    KNIGHT = auto()


class Limit(StrEnum):
    """A twist that narrows the choice of moves. It lapses on a turn when it would leave none."""

    SAME_LINE = auto()
    OTHER_LINE = auto()
    TOUCHING = auto()
    APART = auto()
    SAME_DIAGONAL = auto()
    KNIGHTS_MOVE = auto()
    MUST_CAPTURE = auto()
    OTHER_NUMBER = auto()


class Effect(StrEnum):
    """A twist that changes the board after each move."""

    TURN_BESIDE = auto()
    TURN_CORNERS = auto()
    TRAP = auto()
    PUSH = auto()
    OPPOSITE = auto()
    TRAIL = auto()
    FALL = auto()


SHAPES: dict[Shape, list[list[Offset]]] = {
    Shape.LINE_OF_3: [[(0, 0), (1, 0), (2, 0)], [(0, 0), (1, 1), (2, 2)]],
    Shape.STRAIGHT_3: [[(0, 0), (1, 0), (2, 0)]],
    Shape.DIAGONAL_3: [[(0, 0), (1, 1), (2, 2)]],
    Shape.CORNER: [[(0, 0), (1, 0), (0, 1)]],
    Shape.WEDGE: [[(0, 0), (1, 1), (2, 0)]],
    Shape.LINE_OF_4: [[(0, 0), (1, 0), (2, 0), (3, 0)], [(0, 0), (1, 1), (2, 2), (3, 3)]],
    Shape.SQUARE: [[(0, 0), (1, 0), (0, 1), (1, 1)]],
    Shape.TEE: [[(0, 0), (1, 0), (2, 0), (1, 1)]],
    Shape.ZIGZAG: [[(0, 0), (1, 0), (1, 1), (2, 1)]],
}
STEPS: dict[Step, Offset] = {
    Step.STRAIGHT: (0, 1),
    Step.DIAGONAL: (1, 1),
    Step.TWO_STRAIGHT: (0, 2),
    Step.TWO_DIAGONAL: (2, 2),
    Step.KNIGHT: (1, 2),
}
"""The offset of each kind of step. Like a shape, a step may be turned and mirrored."""
FORBIDDING = (Limit.OTHER_LINE, Limit.APART)
"""The limits that keep a move out of their zone. The other limits keep a move inside it."""
COUNTED = frozenset(
    [Goal.MOST_SHAPES, Goal.MOST_STONES, Goal.LARGEST_GROUP, Goal.MOST_CAPTURES, Goal.MOST_COUNTERS]
)
"""The goals in which the higher score wins, once the player on turn has no move."""


@dataclass(frozen=True, kw_only=True)
class RuleSet:
    """One invented game. It always ends, since each move uses something up or goes forward."""

    kind: Kind
    goal: Goal
    width: int
    height: int
    blocked: Squares = 0
    stars: Squares = 0
    pieces: tuple[Squares, Squares] = (0, 0)
    """Where each seat's pieces start. Both have the same number."""
    steps: tuple[Step, ...] = ()
    capturing_steps: tuple[Step, ...] = ()
    lengths: tuple[int, ...] = ()
    """How many counters a move may take."""
    shape: Shape | None = None
    target: int = 0
    """How many pieces must get home, or be captured."""
    wins_ties: int = 1
    """The seat that wins when the goal decides nothing. There are no draws."""
    limit: Limit | None = None
    effect: Effect | None = None
    extra_moves: bool = False
    """Whether a move on a starred square earns another, which is the third kind of twist."""

    @property
    def board(self) -> Squares:
        return rectangle(self.width, range(self.height)) & ~self.blocked

    def __deepcopy__(self, memo: dict[int, object]) -> "RuleSet":
        return self
