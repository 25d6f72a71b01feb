"""The weight of a result, which depends on how well others have measured the opponent.

Think of players as the junctions of an electrical network, with each match a wire. Trusted
players are connected to ground. The current that flows from a player to ground says how many
matches measure it. Any number of new identities that reach the rest through one match carry at
most one match's worth between them. See Doyle and Snell (1984), "Random walks and electric
networks".
"""

from dataclasses import dataclass

import numpy as np

from leaderboard.maths.comparisons import Bools, Floats, Ints, groups

FULLY_MEASURED = 10
"""The number of matches that must measure an opponent for a result against it to count in full."""
STEEPNESS = 3
"""The power of an opponent's measure that gives a result's weight.

It is steep so that many barely measured opponents add up to little.
"""
ESTABLISHED = 3
"""The matches that a founder needs, not counting those against its most frequent opponent."""
FOUNDERS = 3

_TRUSTED, _UNTRUSTED = 1000.0, 1e-6
"""Conductances to ground. The second only keeps the matrix invertible."""


@dataclass(frozen=True)
class Trust:
    weight: Floats
    """`weight[p, q]` is how far a result against q counts for p, from 0 to 1."""
    support: Floats
    """How many matches tie each player to the trusted ones."""
    group: Ints
    """Each player's group of players linked by matches, labelled by its oldest member."""
    established: Bools


def assess(matches: Floats, trusted: Bools, may_found: Bools) -> Trust:
    """Work out how far each player's results against each other player count.

    `matches[p, q]` is how often the two have met. Players are numbered from the oldest.
    """
    played = matches.sum(axis=1)
    one, other = np.nonzero(matches)
    group = groups(one, other, len(matches))
    established = played - matches.max(axis=1, initial=0) >= ESTABLISHED
    # Founders, the oldest players of each group, are trusted so that a site with no house players
    # and no admin still has a board.
    founders = _oldest(group, may_found, 2) | _oldest(group, may_found & established, FOUNDERS)
    grounded = np.where(trusted | founders, _TRUSTED, _UNTRUSTED)
    voltage = np.linalg.inv(np.diag(played + grounded) - matches)
    own = voltage.diagonal()

    # by_others[p, q] is the current from q that reaches ground, and does not go through p.
    through = voltage / own[:, None]
    by_others = (1 - through) / np.maximum(own - through * voltage, 1e-12)
    # On a new site nobody is well measured, so q need only be measured as well as p is.
    asked = np.minimum(by_others.T, played[:, None] - matches).clip(0.01, FULLY_MEASURED)
    return Trust((by_others / asked).clip(0, 1) ** STEEPNESS, 1 / own, group, established)


def weight_for_an_outsider(support: Floats) -> Floats:
    """Return how far a result against each player counts for one who was not assessed."""
    return np.asarray((support / FULLY_MEASURED).clip(0, 1) ** STEEPNESS)


def _oldest(group: Ints, among: Bools, count: int) -> Bools:
    """Return a mask of the first `count` players of `among` in each group."""
    rivals_so_far = np.tril(group[:, None] == group) @ among.astype(np.int64)
    return np.asarray(among & (rivals_so_far <= count))
