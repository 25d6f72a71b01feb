"""A rule set in plain English, which is complete enough to play from."""

from collections.abc import Iterable, Iterator

from arena_games.families.invented.geometry import COLUMNS, Squares, at, each, name_of
from arena_games.families.invented.interpreter import Interpreter, State
from arena_games.families.invented.parts import (
    COUNTED,
    FORBIDDING,
    STAR_POINTS,
    Effect,
    Goal,
    Kind,
    Limit,
    RuleSet,
    Shape,
    Step,
)

MARKS = "XO"
COUNTER, EMPTY, BLOCKED, STAR = "C", ".", "#", "*"
SCORES = {
    Goal.MOST_SHAPES: "Shapes",
    Goal.MOST_STONES: "Points",
    Goal.MOST_COUNTERS: "Points",
    Goal.LARGEST_GROUP: "Largest group",
    Goal.GET_HOME: "Pieces home",
    Goal.CAPTURE_SOME: "Captures",
    Goal.MOST_CAPTURES: "Captures",
}
"""What to call the score, for the goals that have one."""

_ONCE = "A stone that changes hands sets nothing else off."
_TRAIL = "After every move, the square that the piece left becomes blocked."
_SHAPES = {
    Shape.LINE_OF_3: "three in an unbroken line along a row, a column or a diagonal, as on {}.",
    Shape.STRAIGHT_3: "three in an unbroken line along a row or a column, as on {}. "
    "A diagonal line does not count.",
    Shape.DIAGONAL_3: "three in an unbroken line along a diagonal, as on {}. "
    "A line along a row or a column does not count.",
    Shape.CORNER: "any three of the four squares of a 2 by 2 block, as on {}.",
    Shape.WEDGE: "a V of three, as on {}: one stone, and two that touch neighbouring corners of "
    "it. The V may point up, down, left or right.",
    Shape.LINE_OF_4: "four in an unbroken line along a row, a column or a diagonal, as on {}.",
    Shape.SQUARE: "all four squares of a 2 by 2 block, as on {}.",
    Shape.TEE: "a T of four, as on {}: one stone, and three that each share a side with it. "
    "The T may point up, down, left or right.",
    Shape.ZIGZAG: "an S or a Z of four, as on {}: two pairs in neighbouring rows, or in "
    "neighbouring columns, with one pair shifted along by one square. The stones of a pair share "
    "a side.",
}
_STEPS = {
    Step.STRAIGHT: "one square along a row or a column",
    Step.DIAGONAL: "one square diagonally",
    Step.TWO_STRAIGHT: "exactly two squares along a row or a column",
    Step.TWO_DIAGONAL: "exactly two squares diagonally",
    Step.KNIGHT: "like a chess knight (two rows and one column away, or one row and two columns)",
}
_FORWARD_STEPS = {
    Step.STRAIGHT: "one square straight forward",
    Step.DIAGONAL: "one square diagonally forward",
    Step.TWO_STRAIGHT: "exactly two squares straight forward",
    Step.TWO_DIAGONAL: "exactly two squares diagonally forward",
    Step.KNIGHT: "like a chess knight going forward (two rows forward and one column to either "
    "side, or one row forward and two columns to either side)",
}
_RUNS = {Step.STRAIGHT: ["a row", "a column"], Step.DIAGONAL: ["a diagonal"]}
_IN_LINE = "in the same row or the same column as"
_TOUCHING = "next to (at a side or a corner)"
_RELATIONS = {
    Limit.SAME_LINE: _IN_LINE,
    Limit.OTHER_LINE: _IN_LINE,
    Limit.TOUCHING: _TOUCHING,
    Limit.APART: _TOUCHING,
    Limit.SAME_DIAGONAL: "on either of the diagonals through",
    Limit.KNIGHTS_MOVE: "a chess knight's move from",
}
_IF_STUCK = "A player who is on turn and has no legal move"
_AT_THE_END = "The game ends as soon as the player on turn has no legal move."
_GOALS = {
    Goal.MAKE_SHAPE: "You win as soon as your stones form the shape, even among more of them.",
    Goal.AVOID_SHAPE: "You lose as soon as your stones form the shape, even among more of them.",
    Goal.MOST_SHAPES: f"{_AT_THE_END} Whoever then has more shapes on the board wins. Every "
    "different set of squares that forms the shape counts once, even if it overlaps another.",
    Goal.MOST_STONES: f"{_AT_THE_END} Each of your stones on the board is then worth 1 point, or "
    f"{STAR_POINTS} points if it is on a starred square. Whoever has more points wins.",
    Goal.LARGEST_GROUP: f"{_AT_THE_END} The player whose largest group then has more stones wins. "
    "A group is one player's stones that are joined through shared sides, and not corners.",
    Goal.GET_HOME: "A piece that lands on the row farthest forward for its owner is home: at the "
    "very end of that move it leaves the board, and its square is empty again. You win as soon as "
    f"you have brought {{pieces}} home. {_IF_STUCK} loses.",
    Goal.CAPTURE_SOME: f"You win as soon as you have captured {{pieces}} or more in all. "
    f"{_IF_STUCK} loses.",
    Goal.MOST_CAPTURES: f"{_AT_THE_END} Whoever has captured more pieces wins.",
    Goal.MOST_COUNTERS: f"Each counter that you take scores 1 point, or {STAR_POINTS} points if "
    f"you take it from a starred square. {_AT_THE_END} Whoever has more points wins.",
    Goal.MOVE_LAST: f"{_IF_STUCK} loses. Nothing else decides the game.",
    Goal.GET_STUCK: f"{_IF_STUCK} wins. Nothing else decides the game.",
}


def rules_for(seat: int, game: Interpreter) -> str:
    rules = game.rules
    paragraphs = [
        f"You are Player {seat} in a game for two that was invented for this match. Player 0 "
        "moves first, and then you take turns. Nobody may pass.",
        f"The board: {' '.join(_board(rules))}",
        f"A move: {' '.join(_move(game))}",
        *(f"Twist {number}: {twist}" for number, twist in enumerate(_twists(rules), 1)),
        f"Winning: {' '.join(_winning(game))}",
    ]
    return "\n\n".join(paragraphs)


def limit_of(rules: RuleSet) -> str:
    """Return the sentence that says what the rule set's limit asks of a move."""
    assert rules.limit is not None
    if rules.limit is Limit.MUST_CAPTURE:
        return "You must land on an enemy piece if you can."
    if rules.limit is Limit.OTHER_NUMBER:
        return "You must not take the same number of counters as the previous move took."
    relation, forbids = _RELATIONS[rules.limit], rules.limit in FORBIDDING
    if rules.kind is Kind.TAKING:
        some, them = ("None", "any") if forbids else ("At least one", "one")
        return (
            f"{some} of the counters that you take {'may' if forbids else 'must'} be {relation} "
            f"{them} of the squares from which the previous move took a counter."
        )
    must = "must not" if forbids else "must"
    if rules.kind.moves_pieces:
        return f"Your piece {must} land {relation} the square where the previous move ended."
    return f"Your stone {must} be {relation} the square where the previous stone was placed."


def mark_on(square: Squares, rules: RuleSet, state: State) -> str:
    if square & (state.own | state.other):
        return MARKS[state.seat if square & state.own else 1 - state.seat]
    if rules.kind is Kind.TAKING and square & rules.board:
        return COUNTER if square & state.free else EMPTY
    return EMPTY if square & state.free else BLOCKED


def names_of(squares: Squares) -> str:
    return _listed(map(name_of, each(squares)), "and")


def _board(rules: RuleSet) -> Iterator[str]:
    yield (
        f"It has columns a to {COLUMNS[rules.width - 1]} from left to right, and rows 1 to "
        f"{rules.height} from bottom to top. A blocked square is out of play."
    )
    if rules.blocked:
        yield f"Blocked from the start: {names_of(rules.blocked)}."
    if rules.stars:
        yield f"Starred for the whole game: {names_of(rules.stars)}."
    if rules.kind is Kind.TAKING:
        yield "Every square that is not blocked starts with one counter, which belongs to nobody."
        key = f"{COUNTER} is a counter"
    elif rules.kind.moves_pieces:
        yield from (f"Player {n}'s pieces start on {names_of(rules.pieces[n])}." for n in (0, 1))
        key = f"{MARKS[0]} is a piece of Player 0, {MARKS[1]} a piece of Player 1"
    else:
        yield "Every square that is not blocked starts empty."
        key = f"{MARKS[0]} is a stone of Player 0, {MARKS[1]} a stone of Player 1"
    star = f" A {STAR} follows each starred square." * bool(rules.stars)
    yield f"In a board of text, {key}, a dot an empty square and {BLOCKED} a blocked one.{star}"


def _move(game: Interpreter) -> Iterator[str]:
    rules, examples = game.rules, game.moves(game.start)
    if rules.kind is Kind.TAKING:
        ways = _listed((way for step in rules.steps for way in _RUNS[step]), "or")
        yield (
            f"Take exactly {_listed(map(str, rules.lengths), 'or')} counters off the board. If you "
            f"take more than one, they must lie next to each other in one line along {ways}, with "
            "no empty or blocked square between them."
        )
        runs = (move.action for move in examples if move.squares.bit_count() > 1)
        yield f"Write the two ends of the line, in either order, as in {next(runs, '[a1 b1]')}."
        if 1 in rules.lengths:
            yield f"For a single counter, write its square, as in {examples[0].action}."
    elif rules.kind.moves_pieces:
        yield from _steps(rules)
        yield f"Write where it starts and where it lands, as in {examples[0].action}."
    else:
        yield "Place a new stone of yours on an empty square."
        yield f"Write that square, as in {examples[0].action}."


def _steps(rules: RuleSet) -> Iterator[str]:
    words = _FORWARD_STEPS if rules.kind is Kind.RACE else _STEPS
    quiet, capturing = (
        ", or ".join(words[step] for step in steps)
        for steps in (rules.steps, rules.capturing_steps)
    )
    yield "Move one of your pieces,"
    if rules.kind is Kind.RACE:
        yield f"always forward: towards row {rules.height} for Player 0, and row 1 for Player 1."
    else:
        yield "in any direction."
    yield f"To land on an empty square, it goes {quiet}."
    yield f"To land on an enemy piece, which is captured and leaves the game, it goes {capturing}."
    if {*rules.steps, *rules.capturing_steps} - {Step.STRAIGHT, Step.DIAGONAL}:
        yield "A longer step jumps over whatever is in between, even a blocked square."
    if rules.kind is Kind.CAPTURES:
        yield _TRAIL


def _twists(rules: RuleSet) -> Iterator[str]:
    if rules.limit:
        yield " ".join([limit_of(rules), *_about_the_limit(rules)])
    if rules.effect:
        yield _effect(rules)
    if rules.extra_moves:
        if rules.kind is Kind.TAKING:
            deed = "take at least one counter from"
        else:
            deed = "land on" if rules.kind.moves_pieces else "place your stone on"
        yield (
            f"Whenever you {deed} a starred square, the next turn is yours too, unless the game is "
            "over. It is a turn like any other, and can earn one more."
        )


def _about_the_limit(rules: RuleSet) -> Iterator[str]:
    if rules.limit is Limit.MUST_CAPTURE:
        yield "If you can do so in several ways, you choose."
        return
    verdict = "breaks" if rules.limit in FORBIDDING else "obeys"
    if rules.limit is Limit.KNIGHTS_MOVE:
        yield "That is two rows and one column away, or one row and two columns."
    elif rules.kind.moves_pieces:
        yield f"Landing on that very square {verdict} this twist."
    elif rules.effect is Effect.FALL and rules.limit is not Limit.OTHER_NUMBER:
        yield f"Taking a counter that has fallen onto one of those squares {verdict} this twist."
    if rules.limit in (Limit.SAME_LINE, Limit.OTHER_LINE, Limit.SAME_DIAGONAL):
        yield "The distance does not matter, nor does anything in between."
    if rules.extra_moves:
        what = "stone" if rules.kind in (Kind.LINES, Kind.TERRITORY) else "move"
        yield f"The previous {what} is the latest one, even if it was your own."
    yield "Ignore this twist on the game's first move, and on any turn when no move would obey it."


def _effect(rules: RuleSet) -> str:
    moves = rules.kind.moves_pieces
    thing, after = ("piece", "After your piece lands") if moves else ("stone", "After you place")
    after += " a stone" * (not moves)
    match rules.effect:
        case Effect.TURN_BESIDE:
            return f"{after}, each enemy stone that shares a side with it becomes yours. {_ONCE}"
        case Effect.TURN_CORNERS:
            return f"{after}, each enemy stone diagonally next to it becomes yours. {_ONCE}"
        case Effect.TRAP:
            return (
                f"{after}, look at each enemy {thing} that shares a side with it. If the very next "
                f"square beyond that one, in the same line, holds a {thing} of yours, the enemy "
                f"{thing} is {'captured' if moves else 'removed'} and its square becomes blocked."
            )
        case Effect.PUSH:
            return (
                f"{after}, each enemy {thing} that shares a side with it is pushed one square "
                "straight away from it, if there is an empty square there. Otherwise it stays. "
                "Being pushed is not a move, and sets nothing else off."
            )
        case Effect.TRAIL:
            return _TRAIL
        case Effect.FALL:
            return (
                "After every move, the counters fall: each drops towards row 1 for as long as the "
                "square directly below it is empty. A counter rests on another counter, on a "
                "blocked square or in row 1."
            ) + " Stars stay with their squares." * bool(rules.stars)
    right, top = rules.width - 1, rules.height - 1
    opposite = (
        "Two squares are opposite if they would swap places when the board is turned half round, "
        f"as a1 and {name_of(at(right, top))} do, or b1 and {name_of(at(right - 1, top))}."
    )
    if rules.kind is Kind.TAKING:
        return (
            "After your move, look at the square opposite each one that you took from. If it "
            f"holds a counter, that counter vanishes, and does not count as taken. {opposite}"
        )
    return f"{after}, the square opposite to it becomes blocked, if that is now empty. {opposite}"


def _winning(game: Interpreter) -> Iterator[str]:
    rules = game.rules
    if rules.shape:
        placed = (
            sum(first << bits for bits in (0, *way))
            for first in each(rules.board)
            for way in game.ways
        )
        example = next(squares for squares in placed if not squares & ~rules.board)
        shape = _SHAPES[rules.shape].format(names_of(example))
        yield f"In this game, the shape is a pattern of one player's stones. It is {shape}"
        yield "What is on any other square does not matter."
    yield _GOALS[rules.goal].format(
        pieces=f"{rules.target} pieces" if rules.target > 1 else "a piece"
    )
    if rules.goal in COUNTED:
        yield f"If the two are level, Player {rules.wins_ties} wins."
    elif rules.shape:
        yield "This is checked at the end of each move, once any twist has changed the board."
        if rules.effect is Effect.PUSH:
            yield (
                "A shape that is formed by a push counts for its owner. If both players have the "
                "shape after a move, only that of the player who moved counts."
            )
        yield f"If no empty square is left and nobody has the shape, Player {rules.wins_ties} wins."


def _listed(words: Iterable[str], joined_by: str) -> str:
    *most, last = words
    return f"{', '.join(most)} {joined_by} {last}" if most else last
