"""AgeUp, a small economy for one player, and Arena's own game."""

import copy
import re

from arena_games import display as d
from arena_games.families.age_up import text as text
from arena_games.families.age_up.town import RESOURCES, OrderError, Town
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, echo, show_board
from arena_games.steps import View
from arena_games.textarena_compat import ta

MOST_ORDERS = 8


class Env(ta.Env):
    def __init__(self, turns: int, food: int, wood: int, population: int) -> None:
        self.turns, self.start = turns, (food, wood, population)

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.SinglePlayerState(num_players, seed, self.turns)
        self.town = Town(*self.start)
        self.state.reset({}, lambda **_: text.opening(self.turns, MOST_ORDERS))
        self._show_board()

    def step(self, action: str) -> None:
        state = self.state
        orders = re.findall(r"\[([^\[\]]+)\]", action)
        if not orders:
            earned = self.town.score() if state.turn else 0.0
            state.set_invalid_move("No order was given.", reward=earned)
            state.step()
            return
        self._play(orders)
        state.step()
        if state.turn < self.turns:
            self._show_board()
        else:
            state.set_outcome(self.town.score(), f"Time is up: {text.summary(self.town)}.")

    def _play(self, orders: list[str]) -> None:
        kept = orders[:MOST_ORDERS]
        echo(self.state, " ".join(f"[{order}]" for order in kept))
        lines = [f"{order}: {self._result(order)}" for order in kept]
        if len(orders) > MOST_ORDERS:
            lines.append(f"{len(orders) - MOST_ORDERS} more ignored: {MOST_ORDERS} orders a turn")
        gathered = self.town.end_turn()
        lines.append(f"Gathered {gathered['food']} food, {gathered['wood']} wood.")
        announce(self.state, "\n".join(lines))

    def _result(self, order: str) -> str:
        try:
            return self.town.obey(order)
        except OrderError as error:
            return f"failed, {error}"

    def _show_board(self) -> None:
        board = text.board(self.town, self.state.turn + 1, self.turns)
        show_board(self.state, board)


class AgeUp(Rules):
    env_class = Env
    several = True
    moves = {
        "wait|pass": "[wait]",
        r"(?:advance|age up)(?: age|(?: to)?(?: the)? [a-z]+ age| to [a-z]+)?": "[advance]",
        r"train(?: a| 1)?(?: villager)?": "[train]",
        r"train(?: a| 1)?(?: villager)?(?: for| on| to)? (food|wood)": "[train {}]",
        r"gather (\d{1,9}) (food|wood)": "[gather {1} {0}]",
        r"build(?: a| 1)? lumber[-_ ]?camp": "[build lumber camp]",
        r"build(?: a| 1) ([a-z]{1,20})": "[build {}]",
        # A mistaken order must be read too, or it would cut off the orders before it.
        r"(gather|train|build)((?: [-\w]{1,20}){0,3})": "[{}{}]",
    }

    @property
    def town(self) -> Town:
        town: Town = self.env.town
        return town

    def reset(self, seats: int, seed: int) -> None:
        self.env.turns = self.horizon or self.env.turns
        super().reset(seats, seed)

    def legal_moves(self) -> list[str]:
        """Return the single orders that would succeed.

        An order that fails is still a valid move.
        """
        orders = [
            *(f"gather {job}{count}" for job in RESOURCES for count in ("", " 1")),
            *(f"train {job}" for job in RESOURCES),
            *(f"build {name}" for name in ("house", *self.town.missing)),
            "advance",
            "wait",
        ]
        return [f"[{order}]" for order in orders if self._would_succeed(order)]

    def view(self, seat: int | None) -> View:
        town, goal = self.town, self.town.next_age
        return {
            "age": town.age,
            "population": town.population,
            **town.stock,
            "cap": town.cap,
            "workers": dict(town.workers),
            "missing": [[name, wood] for name, wood in town.missing.items()],
            "next_age": {"food": goal.food, "wood": goal.wood} if goal else None,
            "advancing": town.advancing,
            "turns_left": self.env.turns - self.state.turn,
            "summary": text.summary(town),
        }

    def rewards_at_cap(self) -> list[float]:
        return [self.town.score()]

    def _would_succeed(self, order: str) -> bool:
        try:
            copy.deepcopy(self.town).obey(order)
        except OrderError:
            return False
        return True

    def display(self, seat: int | None) -> d.Display:
        town, goal = self.town, self.town.next_age
        needs = [f"a {name} ({wood} wood)" for name, wood in town.missing.items()]
        if town.advancing:
            outlook = f"The next age comes in {town.advancing} turns."
        elif goal:
            costs = ", ".join([*needs, f"{goal.food} food", f"{goal.wood} wood"])
            outlook = f"The {goal.name} needs {costs}."
        else:
            outlook = "This is the last age."
        return d.display(
            d.tracks(
                {
                    "Age": town.age_name,
                    "Turns played": (self.state.turn, self.env.turns),
                    "Villagers": (town.population, town.cap),
                }
            ),
            d.tracks({name.capitalize(): amount for name, amount in town.stock.items()}, "Stock"),
            d.tracks(
                {job.capitalize(): count for job, count in town.workers.items()},
                "Villagers at work",
            ),
            d.note(outlook),
            d.form(
                "Give the orders",
                "{}",
                d.text_field("Several orders, such as [gather wood 2] [train food]", 200),
            ),
        )
