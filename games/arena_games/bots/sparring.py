"""Matches between bots, in this process, for measuring them."""

from collections.abc import Callable
from statistics import fmean

from arena_games import bots
from arena_games.bots import lineups, solo
from arena_games.game import Game
from arena_games.running_game import RunningGame
from arena_games.steps import Setup


def score(game: Game, policy: str, other: str, seed: int) -> float:
    """Return the mean points of `policy` against `other` in one deal, played from each side.

    In a solo game, each plays the deal alone and the attempts are compared.
    """
    setup = Setup(game.id, game.rules_version, seed, game.seats)
    if game.seats == 1:
        own, theirs = attempt(setup, policy, seed), attempt(setup, other, seed + 1)
        return solo.points(game, own, theirs)
    teams = RunningGame(setup, whole_views=False).rules.teams()

    def points(own: lineups.Seats) -> float:
        ended = played(setup, lambda seat: policy if seat in own else other, seed)
        return lineups.points(own, ended.rewards or ())

    return fmean(map(points, lineups.sides(teams)))


def attempt(setup: Setup, policy: str, seed: int) -> solo.Attempt:
    """Return how a bot does in a solo deal. The seed decides its choices."""
    ended = played(setup, lambda _: policy, seed)
    return solo.Attempt((ended.rewards or [0])[0], ended.moves)


def played(setup: Setup, policy_of: Callable[[int], str], seed: int) -> RunningGame:
    """Play a match between bots to its end, and return it."""
    running = RunningGame(setup, whole_views=False)
    while (seat := running.to_move) is not None:
        step = running.play(bots.play(running.position(), policy_of(seat), seed, running.moves))
        if step.invalid:
            why = f"{policy_of(seat)} made an invalid move in {setup}: {step.why_invalid}"
            raise ValueError(why)
    return running
