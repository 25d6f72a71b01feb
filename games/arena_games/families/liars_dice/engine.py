"""The engine of Liar's Dice: the best reply to an opponent who bids what is likely, and may bluff.

It weighs every hand that the opponent could hold by the bids of this round, and works back from the
highest bid. It is no equilibrium, and it knows only rounds between two players.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np
from numpy.typing import NDArray

from arena_games.engines import Engine, Level, Position

Floats = NDArray[np.float64]

_FACES = 6
_SHARPNESS = 10
"""How strongly the opponent prefers a claim that is likelier to be true."""
_BLUFFING = 0.25
"""How much of the opponent's bidding ignores its own hand."""
_WILD_BID = 0.002
"""The chance added to each bid that was heard, so that no bid rules a hand out."""
_EDGE_OF_MORE_DICE = 0.25
"""How far above a half the chance to win a round is, for a player with nearly all of the dice."""
_NEARLY_BEST = 0.02
"""How close to the best a move's chance to win the round must be, for a level to play it."""


@cache
def _hands(dice: int) -> tuple[NDArray[np.int64], Floats]:
    """Return how many of each face every hand has, and the chance of throwing that hand."""
    throws = combinations_with_replacement(range(_FACES), dice)
    hands = [[throw.count(face) for face in range(_FACES)] for throw in throws]
    ways = np.array([factorial(dice) / prod(map(factorial, hand)) for hand in hands])
    return np.array(hands).T, ways / _FACES**dice


class _Opponent:
    """A model of the opponent's play.

    Its arrays have a row for each bid and a column for each hand. Bids run from the lowest.
    """

    def __init__(self, dice: int, unseen: int) -> None:
        hands, self.prior = _hands(dice)
        quantities, self.faces = np.divmod(np.arange(_FACES * (dice + unseen)), _FACES)
        self.needed = quantities[:, None] + 1 - hands[self.faces]
        """How many of the bid's dice the other player must hold to make it true."""
        exactly = [comb(unseen, n) * 5 ** (unseen - n) / 6**unseen for n in range(unseen + 1)]
        at_least = np.array([sum(exactly[n:]) for n in range(unseen + 2)])
        is_true = at_least[self.needed.clip(0, unseen + 1)]
        honest = np.exp(_SHARPNESS * is_true)
        bluffs = (honest * self.prior).sum(axis=1, keepdims=True)
        self.bid: Floats = (1 - _BLUFFING) * honest + _BLUFFING * bluffs
        self.call: Floats = np.exp(_SHARPNESS * (1 - is_true))
        self.total: Floats = self.call + self.bid[::-1].cumsum(axis=0)[::-1] - self.bid
        """For each standing bid, the sum of the weights of all replies.

        The chance of a reply is its weight divided by this.
        """

    def chance_of(self, bid: int, standing: int | None) -> Floats:
        total = self.bid.sum(axis=0) if standing is None else self.total[standing]
        chance: Floats = self.bid[bid] / total
        return chance


_opponent = lru_cache(maxsize=4)(_Opponent)


@dataclass(frozen=True, kw_only=True)
class LiarsDiceEngine(Engine):
    """An engine for Liar's Dice.

    Its budget is how many raises it considers on each of its later turns.
    """

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        own = len(position.view["hand"])
        other = sum(position.view["dice_left"]) - own
        if not (chances := _round_chances(position, budget, rng)):
            return {}
        won, lost = _match_value(own, other - 1), _match_value(own - 1, other)
        return {move: round(lost + chance * (won - lost), 6) for move, chance in chances.items()}

    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        if not (chances := _round_chances(position, budget, rng)):
            return None
        enough = max(chances.values()) - _NEARLY_BEST
        return rng.choice([move for move, chance in chances.items() if chance >= enough])


def _round_chances(position: Position, raises: int, rng: random.Random) -> dict[str, float]:
    """Return each move's chance to win the round, or nothing if more than two players are left."""
    hand, counts = position.view["hand"], [n for n in position.view["dice_left"] if n]
    if len(counts) > 2:
        return {}
    opponent = _opponent(sum(counts) - len(hand), len(hand))
    heard = [_FACES * (count - 1) + face - 1 for count, face in position.imagine(rng).rules.bids]
    belief = opponent.prior
    for turn in range(len(heard) - 1, -1, -2):
        standing = heard[turn - 1] if turn else None
        belief = belief * (opponent.chance_of(heard[turn], standing) + _WILD_BID)
    held = np.array([hand.count(face + 1) for face in range(_FACES)])
    is_true = opponent.needed <= held[opponent.faces, None]
    lowest = heard[-1] + 1 if heard else 0
    by_hand = _chances_by_hand(opponent, belief, is_true, lowest, raises)
    found = by_hand[lowest:] if not heard else np.vstack([~is_true[heard[-1]], by_hand[lowest:]])
    chances = (found * belief).sum(axis=1) / belief.sum()
    return dict(zip(position.legal, chances.tolist(), strict=True))


def _chances_by_hand(
    opponent: _Opponent, belief: Floats, is_true: NDArray[np.bool_], lowest: int, raises: int
) -> Floats:
    """Return the chance to win the round by making each bid, against each hand."""
    chances = opponent.call * is_true
    by_calling, if_raised = 1.0 - is_true, np.zeros_like(belief)
    # A later choice sees the opponent's latest bid, and takes it for a reply to one just below.
    beliefs = belief * opponent.bid / np.roll(opponent.total, 2, axis=0)
    for bid in range(len(chances) - 1, lowest - 1, -1):
        chances[bid] = (chances[bid] + if_raised) / opponent.total[bid]
        replies = np.concatenate([by_calling[bid : bid + 1], chances[bid + 1 : bid + 1 + raises]])
        best = np.einsum("rh,h", replies, beliefs[bid]).argmax()
        if_raised += opponent.bid[bid] * replies[best]
    return chances


@cache
def _match_value(own: int, other: int) -> float:
    """Estimate what it is worth to begin a round with these numbers of dice."""
    if not (own and other):
        return 1 if own else -1
    chance = 0.5 + _EDGE_OF_MORE_DICE * (own - other) / (own + other)
    return chance * _match_value(own, other - 1) + (1 - chance) * _match_value(own - 1, other)


ENGINE = LiarsDiceEngine(
    levels=(Level(12, 0.5), Level(12)),
    method=(
        "Judged from the mover's dice and the bids so far, against an opponent who mostly bids "
        "what is likely and sometimes bluffs. Only rounds between two players are judged. A "
        "blunder lowers the expected score by 12 points in 100 or more."
    ),
    grading_budget=12,
    blunder=0.24,
)
