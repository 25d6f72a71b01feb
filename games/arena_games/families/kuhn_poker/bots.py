import random

from arena_games.steps import View

_BETS = {"J": 0.5, "Q": 0.75, "K": 1.0}
_CALLS = {"J": 0.0, "Q": 0.75, "K": 1.0}


def reference(view: View, rng: random.Random) -> str:
    """Bet and call at fixed rates for each card.

    The rates are bolder than the equilibrium, which gains too little from weak play in a few
    rounds.
    """
    card = view["hand"][0]
    if "[call]" in view["legal"]:
        return "[call]" if rng.random() < _CALLS[card] else "[fold]"
    return "[bet]" if rng.random() < _BETS[card] else "[check]"
