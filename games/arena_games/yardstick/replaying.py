"""Playing an ended match again, to grade its moves."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from arena_games import engines, reviews
from arena_games.engines import Position
from arena_games.running_game import RunningGame
from arena_games.steps import JUDGE, Setup


class GradedMove(NamedTuple):
    """A seat's valid move with its values. `before` and `after` change when the next is yielded."""

    before: RunningGame
    after: RunningGame
    position: Position
    action: str
    values: Mapping[str, float]

    @property
    def verdict(self) -> dict[str, Any] | None:
        if self.action not in self.values:
            return None
        where = {"move": self.after.moves, "seat": self.position.seat}
        return where | reviews.verdict(self.position, self.action, self.values)


def opened(setup: Setup, actions: Sequence[str] = ()) -> RunningGame:
    """Return the match after these actions."""
    running = RunningGame(setup, whole_views=False)
    for action in actions:
        running.apply(action)
    return running


def graded_moves(
    setup: Setup, actions: Sequence[str], ungraded: Container[int] = ()
) -> Iterator[GradedMove]:
    """Replay a match, and yield each valid move of a seat with its values.

    Nothing is yielded if the game's grader is missing. The `ungraded` seats' moves have no values.
    """
    before, after = opened(setup), opened(setup)
    grader = engines.grader_of(before.game)
    for action in actions if grader and grader.is_installed() else ():
        _, refusal, _ = after.apply(action)
        if refusal is None and before.to_move != JUDGE:
            position = before.position()
            values = {} if position.seat in ungraded else reviews.values(position, [action])
            yield GradedMove(before, after, position, action, values)
        before.apply(action)


def review(setup: Setup, actions: Sequence[str]) -> list[dict[str, Any]]:
    """Return the verdict on each move that can be graded, with its number and its seat."""
    return [verdict for move in graded_moves(setup, actions) if (verdict := move.verdict)]
