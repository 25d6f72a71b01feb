import random

from arena_games.steps import View

_LARGEST_LOT = 3


def trade_at_a_profit(view: View, rng: random.Random) -> str:
    """Accepts what gains by its own prices, and otherwise makes a random offer that would."""
    values, offer = view["values"], view["offer"]

    def worth(items: dict[str, int]) -> int:
        return sum(values[name] * count for name, count in items.items())

    if "[Accept]" in (view["legal"] or ()) and worth(offer["gives"]) > worth(offer["wants"]):
        return "[Accept]"
    held = [name for name in view["resources"] if view["holdings"][name]]
    give = rng.choice(held)
    want = rng.choice([name for name in view["resources"] if name != give])
    count = rng.randint(1, min(view["holdings"][give], _LARGEST_LOT))
    proposal = f"[Offer: {count} {give} -> {worth({give: count}) // values[want] + 1} {want}]"
    return f"[Deny] {proposal}" if offer else proposal
