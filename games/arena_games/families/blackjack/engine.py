"""Blackjack's solver. Every card is drawn from a full deck, and only a win scores."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

from arena_games.engines.solving import Solver

_POINTS = {"A": 1, **{str(number): number for number in range(2, 11)}, "J": 10, "Q": 10, "K": 10}
_BEST, _DEALER_STANDS = 21, 17


class _Hand(NamedTuple):
    low: int = 0
    """The hand's total with each ace counted as 1."""
    has_ace: bool = False

    @property
    def score(self) -> int:
        return self.low + 10 * (self.has_ace and self.low + 10 <= _BEST)

    def plus(self, ranks: Iterable[str]) -> "_Hand":
        points = [_POINTS[rank] for rank in ranks]
        return _Hand(self.low + sum(points), self.has_ace or 1 in points)

    def draws(self) -> list["_Hand"]:
        return [self.plus([rank]) for rank in _POINTS]


@cache
def _wins_by_standing(score: int, dealer: _Hand) -> float:
    if dealer.score < _DEALER_STANDS:
        return fmean(_wins_by_standing(score, after) for after in dealer.draws())
    return float(dealer.score > _BEST or score > dealer.score)


@cache
def _wins_by_hitting(hand: _Hand, dealer: _Hand) -> float:
    return fmean(_wins(after, dealer) for after in hand.draws())


def _wins(hand: _Hand, dealer: _Hand) -> float:
    if hand.score > _BEST:
        return 0.0
    return max(_wins_by_standing(hand.score, dealer), _wins_by_hitting(hand, dealer))


@cache
def _wins_a_new_hand() -> float:
    hands = [_Hand().plus(ranks) for ranks in product(_POINTS, repeat=2)]
    return fmean(_wins(hand, dealer) for hand, dealer in product(hands, _Hand().draws()))


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    data, hands = rules.data, rules.data["num_hands"]
    hand = _Hand().plus(card[:-1] for card in data["player_hand"])
    dealer = _Hand().plus([data["dealer_hand"][0][:-1]])
    others = data["results_summary"]["win"] + (hands - data["hand_number"]) * _wins_a_new_hand()
    return {
        "[Hit]": (others + _wins_by_hitting(hand, dealer)) / hands,
        "[Stand]": (others + _wins_by_standing(hand.score, dealer)) / hands,
    }


ENGINE = Solver(
    merits=_merits,
    method=(
        "Judged exactly, by the chance of winning the hand. A blunder lowers the expected score "
        "by 2 points in 100 or more."
    ),
    blunder=0.04,
)
