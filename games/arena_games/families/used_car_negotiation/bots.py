import random

from arena_games.steps import View

_TURNS_OF_CONCEDING = 20
_USUAL_ROOM = 0.13
"""How far past the guide price the other side's limit is, on average."""


def any_fair_price(view: View, rng: random.Random) -> str:
    """Accept half of the offers at which the seat gains, and otherwise make a random such offer."""
    if view["legal"] and _gain(view, view["offers"][-1][1]) > 0 and rng.random() < 0.5:
        return "[Accept]"
    return _offer(view, rng.randint(1, view["guide"] // 3))


def reference(view: View, rng: random.Random) -> str:
    """Concede slowly, and never to a gain below what the other side is expected to gain."""
    whole = _gain(view, view["guide"]) + _USUAL_ROOM * view["guide"]
    wanted = round(whole * (0.6 + 0.03 * min(view["turns_left"], _TURNS_OF_CONCEDING)))
    if view["legal"] and _gain(view, view["offers"][-1][1]) >= wanted:
        return "[Accept]"
    return f"That is as far as I can go for now. {_offer(view, wanted)}"


def _sign(view: View) -> int:
    return 1 if view["sides"][view["turn"]] == "Buyer" else -1


def _gain(view: View, price: int) -> int:
    return int(_sign(view) * (view["limit"] - price))


def _offer(view: View, gain: int) -> str:
    return f"[Offer: {view['limit'] - _sign(view) * gain}]"
