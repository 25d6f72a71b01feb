"""AgeUp: a random player, a steady build order, and that build order in words."""

import random

from arena_games.steps import View

# The rules' own numbers, which a test compares. Only referees import the rules.
VILLAGER_FOOD = 50
HOUSE_WOOD = 30
LAST_CAP = 100
ADVANCE_TURNS = 4

ADVICE = """\
Strategy for AgeUp:
- Put every villager to work on the first turn, and never leave one idle.
- Keep about two thirds of the villagers on food and one third on wood.
- Train a villager on every turn that you can. Early villagers pay for themselves many times.
- Build a house as soon as the population reaches the cap, before you train, and no sooner.
- Spend spare wood on the buildings that the next age needs, the mill first.
- Advance as soon as you can pay, unless fewer than 4 turns are left. Age outranks all else.
- Give all of a turn's orders in one reply, and read their results."""


def any_orders(view: View, rng: random.Random) -> str:
    return " ".join(rng.choices(view["legal"], k=rng.randint(1, 3)))


def build_order(view: View, rng: random.Random) -> str:
    """Return the orders that follow the strategy in ADVICE."""
    orders = _share_work(view)
    wood = view["wood"]
    if "[advance]" in view["legal"] and view["turns_left"] >= ADVANCE_TURNS:
        return " ".join([*orders, "[advance]"])
    has_room = view["population"] < view["cap"]
    if not has_room and view["cap"] < LAST_CAP and wood >= HOUSE_WOOD:
        orders.append("[build house]")
        wood, has_room = wood - HOUSE_WOOD, True
    if has_room and not view["advancing"] and view["food"] >= VILLAGER_FOOD:
        grows = _on_wood(view["population"] + 1) > _on_wood(view["population"])
        orders.append("[train wood]" if grows else "[train food]")
    for name, cost in view["missing"]:
        if cost <= wood:
            orders.append(f"[build {name}]")
            wood -= cost
    return " ".join(orders) or "[wait]"


def _on_wood(population: int) -> int:
    return round(population / 3)


def _share_work(view: View) -> list[str]:
    wood = _on_wood(view["population"])
    wanted = {"food": view["population"] - wood, "wood": wood}
    return [
        f"[gather {job} {count - view['workers'][job]}]"
        for job, count in wanted.items()
        if count > view["workers"][job]
    ]
