"""Drawing a position to ask about, from play of mixed strength."""

import random
from statistics import fmean

from arena_games import bots, engines, reviews
from arena_games.steps import Setup
from arena_games.yardstick import replaying

_MATCHES, _TRIES_IN_A_MATCH, _LONGEST_OPENING = 12, 3, 60
_EASIEST = 0.75
"""The most that a random move may score in a chosen position, from 0 (worst) to 1 (best)."""


def draw(setup: Setup) -> tuple[list[str], int]:
    """Return the actions that lead to a position in which a blunder is possible, and its seat.

    If the deal seems to have none, it returns the one whose moves differed most.
    """
    rng, tried = random.Random(f"position:{setup.seed}"), []
    for _ in range(_MATCHES):
        actions = _played(setup, rng)
        for count in rng.sample(range(len(actions)), min(len(actions), _TRIES_IN_A_MATCH)):
            position = replaying.opened(setup, actions[:count]).position()
            grader = engines.grader_of(position.game)
            values = list(reviews.values(position, position.legal).values())
            if not (grader and position.legal and values):
                continue
            spread, found = max(values) - min(values), (actions[:count], position.seat)
            if spread >= grader.blunder and fmean(values) - min(values) <= _EASIEST * spread:
                return found
            tried.append((spread, found))
    return max(tried)[1]


def _played(setup: Setup, rng: random.Random) -> list[str]:
    running, actions = replaying.opened(setup), list[str]()
    levels, seed = rng.choices(list(bots.MIXED_LEVELS), k=setup.seats), rng.getrandbits(53)
    while (seat := running.to_move) is not None and len(actions) < _LONGEST_OPENING:
        reply = bots.play(running.position(), levels[seat], seed, running.moves)
        actions.append(running.play(reply).action)
    return actions
