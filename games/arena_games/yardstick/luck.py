"""How lucky a player was in a match, so that its result can be corrected for that.

As in AIVAT (Burch and others, 2018), luck is the value of what happened less the mean value of what
could have happened, summed over the events whose odds we know: the dice, and our own bots' choices.
Its mean is zero for any player, however good the values are. So taking it off a result changes
only the variance.
"""

import json
import random
from collections.abc import Collection
from statistics import fmean

from arena_games import bots, reviews
from arena_games.running_game import RunningGame
from arena_games.steps import SEED_BITS
from arena_games.yardstick.replaying import GradedMove

_OTHER_DICE, _RANDOM_MOVES, _REFERENCE_MOVES = 12, 24, 2
"""How many times each kind of chance event is resampled to estimate its mean."""


def of_a_bots_move(move: GradedMove, level: str, rng: random.Random) -> float:
    """Return the expected points that a bot's move gained, beyond what its moves there usually do.

    It is 0 for an engine's level, whose other choices would each take a search.
    """
    position, values = move.position, move.values
    game, legal = position.game, position.legal
    share = bots.MIXED_LEVELS.get(bots.level_of(game, level))
    if share is None or len(legal) < 2 or game.talk or game.prompting.lists_some_moves:
        return 0
    if not values.keys() >= set(legal) and not (values := reviews.values(position, legal)):
        return 0

    def usual(policy: str, draws: int) -> float:
        seeds = (rng.getrandbits(SEED_BITS) for _ in range(draws))
        return fmean(values[bots.play(position, policy, seed, 0)] for seed in seeds)

    expected = share * usual("reference", _REFERENCE_MOVES) if share else 0
    expected += (1 - share) * usual("random", _RANDOM_MOVES) if share < 1 else 0
    return (values[move.action] - expected) / 2


def of_the_dice(move: GradedMove, own: Collection[int], rng: random.Random) -> float:
    """Return the expected points that the dice of one move gave these seats."""
    others = []
    for _ in range(_OTHER_DICE if move.position.game.has_luck_in_play else 0):
        other = move.before.with_other_luck(rng.getrandbits(SEED_BITS))
        other.apply(move.action)
        if not other.has_drawn:
            return 0
        others.append(other)
    known: dict[str, float] = {}

    def value(match: RunningGame) -> float:
        if rewards := match.rewards:
            return fmean(rewards[seat] for seat in own)
        position = match.position()
        if (seen := json.dumps(position.view)) not in known:
            best = max(reviews.values(position, position.legal[:1]).values(), default=0)
            known[seen] = best if position.seat in own else -best
        return known[seen]

    return (value(move.after) - fmean(map(value, others))) / 2 if others else 0
