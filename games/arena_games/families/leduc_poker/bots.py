import random

from arena_games.steps import View

_BLUFFS = 0.2


def reference(view: View, rng: random.Random) -> str:
    """Bet kings and pairs, call with the next best, bluff a little, and sit on a safe lead."""
    seat, legal = view["turn"], view["legal"]
    rank, shared = view["card"][0], view["shared"][:1]
    stay, give_up = ("[call]", "[fold]") if "[call]" in legal else ("[check]", "[check]")
    push = next((move for move in legal if move in ("[bet]", "[raise]")), stay)
    after_folding = view["totals"][seat] - view["stakes"][seat]
    hands_left = view["hands"] - view["hand"]
    if after_folding > hands_left:
        return give_up
    if rank == shared or after_folding < -hands_left or (rank == "K" and not shared):
        return push
    is_best_unpaired = rank == ("Q" if shared in ("", "K") else "K")
    if stay == "[call]":
        return stay if is_best_unpaired or not shared else give_up
    return push if is_best_unpaired or rng.random() < _BLUFFS else stay
