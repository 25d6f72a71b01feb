"""Playing an ended match again, to grade its moves."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena_games import reviews
from arena_games.running_game import RunningGame
from arena_games.steps import JUDGE, Setup


def opened(setup: Setup, actions: Sequence[str] = ()) -> RunningGame:
    """Return the match after these actions."""
    running = RunningGame(setup, whole_views=False)
    for action in actions:
        running.apply(action)
    return running


def valid_moves(setup: Setup, actions: Sequence[str]) -> Iterator[tuple[RunningGame, str]]:
    """Yield each valid action of a seat, with the match as it was before it."""
    running, ahead = opened(setup), opened(setup)
    for action in actions:
        _, refusal, _ = ahead.apply(action)
        if refusal is None and running.to_move != JUDGE:
            yield running, action
        running.apply(action)


def review(setup: Setup, actions: Sequence[str]) -> list[dict[str, Any]]:
    """Return the verdict on each move that can be graded, with its number and its seat."""
    verdicts = []
    for running, action in valid_moves(setup, actions):
        position = running.position()
        if action in (values := reviews.values(position, [action])):
            where = {"move": running.moves + 1, "seat": position.seat}
            verdicts.append(where | reviews.verdict(position, action, values))
    return verdicts
