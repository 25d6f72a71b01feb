import random
from collections import Counter

from arena_games.steps import View

_RAISE_CHANCE = 0.15
_FOLD_CHANCE = 0.3
"""The chance of folding to a tiny bet. It rises with the share of the stack at stake."""
_RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
_STRONG, _FAIR = 0.7, 0.5
_BLUFF_CHANCE = 0.5


def loose_play(view: View, rng: random.Random) -> str:
    """Play at random without looking at the cards, and raise seldom.

    A uniform choice would be all-in within a hand or two.
    """
    moves: list[str] = view["legal"]
    wagers = [move for move in moves if move.startswith(("[Bet", "[Raise"))]
    if wagers and rng.random() < _RAISE_CHANCE:
        return rng.choice(wagers[:-1] or wagers)
    if not view["to_call"]:
        return "[Check]"
    at_stake = view["to_call"] / view["stacks"][view["turn"]]
    return "[Fold]" if rng.random() < _FOLD_CHANCE * (1 + at_stake) else "[Call]"


def reference(view: View, rng: random.Random) -> str:
    """Bet good hands, bluff cheaply, call by the pot odds, and sit on a lead that is safe."""
    moves: list[str] = view["legal"]
    wagers = [move for move in moves if move.startswith(("[Bet", "[Raise"))]
    to_call, strength = view["to_call"], _strength(view["hand"], view["board"])
    if _can_fold_to_the_end(view):
        return "[Fold]" if to_call else "[Check]"
    if wagers and strength >= _STRONG and view["board"]:
        return wagers[min(2, len(wagers) - 1)]
    is_cheap = to_call <= view["blinds"][1]
    if (
        wagers
        and is_cheap
        and (strength >= _FAIR or (not to_call and rng.random() < _BLUFF_CHANCE))
    ):
        return wagers[0]
    if not to_call:
        return "[Check]"
    return "[Call]" if strength > 1.2 * to_call / (view["pot"] + to_call) else "[Fold]"


def _can_fold_to_the_end(view: View) -> bool:
    stacks, seat = view["stacks"], view["turn"]
    blinds_to_come = (view["hands"] - view["hand_number"]) * view["blinds"][1]
    best_other = max(stack for other, stack in enumerate(stacks) if other != seat)
    return bool(stacks[seat] - blinds_to_come > best_other + view["pot"] + blinds_to_come)


def _strength(hand: list[str], board: list[str]) -> float:
    """Estimate the chance of beating one unknown hand."""
    own = [_RANKS.index(card[:-1]) for card in hand]
    if not board:
        return 0.55 + own[0] / 40 if own[0] == own[1] else 0.3 + (max(own) + sum(own)) / 100
    shared = [_RANKS.index(card[:-1]) for card in board]
    counts, suits = Counter(own + shared), Counter(card[-1] for card in hand + board)
    ranks = {*counts, *([-1] if 12 in counts else [])}  # An ace is low too.
    runs = [set(range(low, low + 5)) for low in range(-1, 9)]
    if any(suits[card[-1]] >= 5 for card in hand) or any(
        run <= ranks and not run <= set(shared) for run in runs
    ):
        return 0.93
    paired = {rank for rank in own if counts[rank] > 1}
    if len(paired) == 2 or any(counts[rank] > 2 for rank in paired):
        return 0.88
    if paired:
        return 0.8 - 0.08 * sum(rank > max(paired) for rank in set(shared))
    return 0.15 + max(own) / 50
