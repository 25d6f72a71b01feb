import itertools
import random

from arena_games.steps import View

_LARGEST_LOT = 3
PRICES = {
    "Wheat": range(5, 7),
    "Wood": range(8, 13),
    "Sheep": range(12, 19),
    "Brick": range(20, 31),
    "Ore": range(32, 41),
}
"""The range from which a seat's price for each resource is dealt."""
_SURELY_HELD = 5
_OFFERS_TO_VARY = 6


def trade_at_a_profit(view: View, rng: random.Random) -> str:
    """Accept a trade that gains by the seat's prices, or else make a random offer that would."""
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


def reference(view: View, rng: random.Random) -> str:
    """Trade where the other side gains, but gains less, since only the larger gain wins."""
    values, offer = view["values"], view["offer"]

    def edge(gets: dict[str, int], gives: dict[str, int], *, if_willing: bool) -> float:
        """Return how much more often a trade gains the bot more than the other side, than less.

        Only prices at which the other side gains are counted.
        """
        change = {name: gets.get(name, 0) - gives.get(name, 0) for name in gets | gives}
        own = sum(values[name] * count for name, count in change.items())
        theirs = [
            -sum(price * count for price, count in zip(prices, change.values(), strict=True))
            for prices in itertools.product(*(PRICES[name] for name in change))
        ]
        signs = [(own > gain) - (own < gain) for gain in theirs if gain > 0]
        if if_willing and not signs:
            return 1 if own > 0 else -1
        return sum(signs) / len(signs if if_willing else theirs)

    can_accept = "[Accept]" in (view["legal"] or ())
    if can_accept and edge(offer["gives"], offer["wants"], if_willing=True) > 0.5:
        return "[Accept]"
    trades = []
    for give, want in itertools.permutations(view["resources"], 2):
        for wanted in range(1, _SURELY_HELD + 1):
            given = (wanted * values[want] - 1) // values[give]
            for count in {given, given - 1} & set(range(1, view["holdings"][give] + 1)):
                worth = edge({want: wanted}, {give: count}, if_willing=False)
                trades.append((worth, f"[Offer: {count} {give} -> {wanted} {want}]"))
    good = [text for worth, text in sorted(trades, reverse=True)[:_OFFERS_TO_VARY] if worth > 0]
    proposal = rng.choice(good) if good else "Make me an offer."
    return f"[Deny] {proposal}" if offer and good else "[Deny]" if offer else proposal
