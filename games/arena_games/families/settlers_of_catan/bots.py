import random
from collections import Counter

from arena_games.bots.choosing import best
from arena_games.families.settlers_of_catan import island
from arena_games.families.settlers_of_catan.island import COSTS, HEXES, NEIGHBOURS
from arena_games.steps import View


def any_move(view: View, rng: random.Random) -> str:
    """Pick a kind of move at random, and then a move of that kind.

    A uniform choice among all moves would do little but trade with the bank.
    """
    kind = rng.choice(sorted({move.split()[0] for move in view["legal"]}))
    return str(rng.choice([move for move in view["legal"] if move.split()[0] == kind]))


def reference(view: View, rng: random.Random) -> str:
    """Settle on the best rolls, save for the nearest building, and rob the leader."""
    seat, players, goods = view["turn"], view["players"], Counter[str](view["goods"])
    owners = {c: n for n, each in enumerate(players) for c in each["settlements"] + each["cities"]}
    odds: dict[str, int] = {
        name: roll and 6 - abs(7 - roll)
        for name, (_, roll) in zip(HEXES, view["land"], strict=True)
    }
    free = {c: sum(odds[name] for name in island.TOUCHING[c]) for c in island.free_corners(owners)}
    own = players[seat]
    ends = {corner for side in own["roads"] for corner in side}
    has_site = bool(ends & free.keys())
    plans = ["city"] * (bool(own["settlements"]) and len(own["cities"]) < 4)
    plans += ["settle" if has_site else "road"] * (len(own["settlements"]) < 5 and bool(free))
    cost = min(
        (COSTS[plan] for plan in plans), key=lambda c: (c - goods).total(), default=COSTS["buy"]
    )
    lacking, spare = cost - goods, goods - cost

    def prospect(corner: int) -> float:
        return max(free.get(corner, 0), *(free.get(near, 0) / 2 for near in NEIGHBOURS[corner]))

    def worth(move: str) -> float:
        match move[1:-1].split():
            case ["settle" | "city", corner]:
                return 100 + sum(odds[name] for name in island.TOUCHING[int(corner)])
            case ["road", *corners]:
                gain = max((prospect(int(c)) for c in corners if int(c) not in ends), default=0)
                return gain + (-50 if has_site and spare["wood"] * spare["brick"] == 0 else 10)
            case ["robber", name, *victim]:
                there = (owners[corner] for corner in HEXES[name] if corner in owners)
                return len(victim) + odds[name] * sum(
                    -20 if n == seat else int(players[n]["points"]) for n in there
                )
            case ["buy", _]:
                return 5 if COSTS["buy"] <= spare or lacking.total() > 2 else -1
            case ["play", _, *taken]:
                return 50 + (Counter(taken) & lacking).total()
            case ["bank", given, _, taken]:
                return 2 if lacking[taken] and spare[given] >= min(4, goods[given]) else -1
            case ["accept"]:
                offer = view["offer"]
                return (
                    1
                    if offer["given"] >= offer["wanted"] <= spare[offer["wants"]]
                    and lacking[offer["gives"]]
                    else -1
                )
        return 0

    return best(view["legal"], worth, rng)
