"""How two attempts at the same deal of a solo game compare."""

from typing import NamedTuple

from arena_games.game import Game


class Attempt(NamedTuple):
    reward: float
    moves: int
    """The number of valid moves."""


def points(game: Game, own: Attempt, other: Attempt) -> float:
    """Return 1, 0.5 or 0 if the `own` attempt beats, ties or loses to the `other`."""
    lead = merit(game, own, 1) - merit(game, other, 1)
    return (1 + (lead > 1e-9) - (lead < -1e-9)) / 2


def merit(game: Game, attempt: Attempt, solvers_moves: float) -> float:
    """Return the reward, adjusted for speed in a game that counts moves.

    There, partial credit is halved. Solving it is worth 1 in as many moves as the solver takes,
    and tends to a half in more moves and to 1.5 in fewer.
    """
    if not game.counts_moves:
        return attempt.reward
    if attempt.reward < 1:
        return attempt.reward / 2
    return 0.5 + solvers_moves / (solvers_moves + attempt.moves)
