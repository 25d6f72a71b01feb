"""What AgeUp tells its player. The opening has only rules, since advice is a prompt variant."""

from arena_games.families.age_up import town as economy
from arena_games.families.age_up.town import Age, Town


def opening(turns: int, most_orders: int) -> str:
    ages = "\n".join(
        f"- {age.name}: {_price(age)}, after building {_buildings(age.needs)}."
        for age in economy.AGES[1:]
    )
    return f"""\
You run a town in AgeUp for {turns} turn{"s" * (turns != 1)}. It is judged at the end by its age, \
then by its population, then by its food plus wood.
Each turn, give up to {most_orders} orders side by side, with no other text between them, as in \
[gather wood 2] [build house] [train food]. They are carried out at once, from left to right. An \
order that fails costs nothing, and the rest go on.
- [gather food N], [gather wood N]: send N more villagers to that work, the idle first and then \
those on the other work. Without N, send all the idle. They stay until moved.
- [train food], [train wood]: a new villager for that work. Costs {economy.VILLAGER_FOOD} food. \
One a turn at most, and only below the population cap.
- [build house]: costs {economy.HOUSE_WOOD} wood and lifts the cap by {economy.HOUSE_ROOM}, to \
{economy.LAST_CAP} at most.
- [build mill], and so on: a building that the next age needs.
- [advance]: pay for the next age. It takes {economy.ADVANCE_TURNS} turns, counting this one, in \
which nobody can be trained. An unfinished advance counts for nothing.
- [wait]: do nothing.
After your orders, each working villager gathers {economy.BASE_YIELD}, give or take \
{economy.LUCK_PERCENT}%. A mill adds 1 for food, and a lumber camp 1 for wood.
You start in the {economy.AGES[0].name}. The later ages cost:
{ages}
Two replies in a row with no order end the match as it stands."""


def board(town: Town, turn: int, turns: int) -> str:
    workers = town.workers
    return (
        f"Turn {turn}/{turns}, {town.age_name}. Food {town.stock['food']}, "
        f"wood {town.stock['wood']}. Population {town.population}/{town.cap}: "
        f"{workers['food']} on food, {workers['wood']} on wood, {workers['idle']} idle.\n"
        f"{_outlook(town)}"
    )


def summary(town: Town) -> str:
    return f"{town.age_name}, {town.population} people, {sum(town.stock.values())} stock"


def _outlook(town: Town) -> str:
    if not town.next_age:
        return "This is the last age."
    if town.advancing:
        return f"{town.next_age.name} in {town.advancing} turn{'s' * (town.advancing != 1)}."
    buildings = f", {_buildings(town.missing)}" if town.missing else ""
    return f"Next age: {_price(town.next_age)}{buildings}."


def _price(age: Age) -> str:
    return f"{age.food} food" + (f" + {age.wood} wood" if age.wood else "")


def _buildings(costs: dict[str, int]) -> str:
    return " and ".join(f"{name} ({wood} wood)" for name, wood in costs.items())
