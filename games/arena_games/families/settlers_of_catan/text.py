"""The rules and the position, as a seat is told them."""

from collections import Counter

from arena_games.families.settlers_of_catan.island import GOODS, HEXES
from arena_games.families.settlers_of_catan.position import Position

MOVES_A_TURN, OFFERS_A_TURN = 15, 2

_RULES = (
    "A settlement is 1 point, a city 2, the longest road (of 5 or more) 2, and the largest army "
    "(of 3 knights or more) 2.\n"
    "First, each player places a settlement and a road, and then again in reverse order. The "
    "second settlement gets one good from each of its hexes.\n"
    "Then each turn begins with two dice. A hex with that number gives its good to each "
    "settlement at its corners, and two to each city, unless the robber is on it. On a 7, "
    "anybody with over 7 goods loses half, and the roller moves the robber and takes a random "
    "good from a player there: [robber C 2], or [robber C] if there is nobody to rob.\n"
    f"Then make up to {MOVES_A_TURN} moves, one a reply, and finish with [end]:\n"
    "[road 12 16] costs wood and brick, and must join your roads or buildings. At most 15.\n"
    "[settle 12] costs wood, brick, sheep and wheat. It must be on your road, and next to no "
    "building. At most 5.\n"
    "[city 12] costs 2 wheat and 3 ore, and replaces your settlement. At most 4.\n"
    "[buy card] costs sheep, wheat and ore. A point card counts at once, in secret. Of the "
    "others you may play one a turn, from the turn after: [play knight] moves the robber, [play "
    "roads] gives two free roads, [play plenty wood ore] takes two goods from the bank, and "
    "[play monopoly wood] takes all of one good from everybody.\n"
    "[bank wood for ore] gives 4 for 1. With a building at a harbour it is 3, or 2 of the "
    "harbour's own good.\n"
    f"[offer player 1: 2 wood for 1 ore] may be made {OFFERS_A_TURN} times a turn, and is "
    "answered with [accept] or [deny]."
)


def counted(goods: Counter[str], names: tuple[str, ...] = GOODS) -> str:
    return ", ".join(f"{goods[name]} {name}" for name in names if goods[name]) or "nothing"


def prompt(position: Position, seat: int, points: int, rounds: int) -> str:
    hexes = (
        f"{name}: {position.land[name]} {position.rolls.get(name, '')}".strip()
        + f", corners {' '.join(map(str, ring))}"
        for name, ring in HEXES.items()
    )
    harbours = ", ".join(f"{kind} at {a} and {b}" for (a, b), kind in position.harbours.items())
    return "\n".join(
        [
            f"You are Player {seat} of {len(position.hands)} in Settlers of Catan.",
            f"The first to {points} points on their own turn wins. After {rounds} rounds, points "
            f"decide. {_RULES}",
            "Each hex lists its corners clockwise. A road joins two that follow each other.",
            *hexes,
            f"Harbours: {harbours}.",
        ]
    )


def board(position: Position, seat: int) -> str:
    def listed(items: list[object]) -> str:
        return " ".join(map(str, items)) or "none"

    lines = [f"The robber is on {position.robber}."]
    for each, hand in enumerate(position.hands):
        titles = [title for title, holder in position.titles.items() if holder == each]
        facts = [f"points {position.points(each, secret=each == seat)}", *titles]
        facts += [
            f"goods {hand.goods.total()}",
            f"cards {hand.cards.total()}",
            f"knights {hand.knights}",
        ]
        lines.append(
            f"Player {each}: {', '.join(facts)}. "
            f"Settlements: {listed([*position.corners_of(each, cities=False)])}. "
            f"Cities: {listed([*position.corners_of(each, cities=True)])}. "
            f"Roads: {listed([f'{a}-{b}' for a, b in position.roads_of(each)])}."
        )
    own = position.hands[seat]
    cards = counted(own.cards, tuple(sorted(own.cards)))
    return "\n".join([*lines, f"You hold {counted(own.goods)}. Your cards: {cards}."])
