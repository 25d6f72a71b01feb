from typing import Any

from arena_games import display as d
from arena_games.families.rush_hour.lanes import lanes_of, places_of, slides
from arena_games.rules.puzzle import Puzzle
from arena_games.textarena_compat import ta
from arena_games.textarena_compat.ta.envs.RushHour.env import RushHourEnv

_MOVE_LIMIT = 100
_POSITIONS_SEARCHED = 3000
_COLOURS = ("blue", "green", "yellow", "purple", "orange", "wall")


def solution(cars: list[Any]) -> list[str] | None:
    """Return the shortest way out for the first car, or None if the search finds none in its limit.

    The library's own search is too slow.
    """
    lanes, start = lanes_of(cars), places_of(cars)
    routes: dict[tuple[int, ...], list[str]] = {start: []}
    queue = [start]
    for places in queue:
        if places[0] == len(lanes[0]) - 1:
            return routes[places]
        if len(routes) > _POSITIONS_SEARCHED:
            break
        for index, sign, after in slides(lanes, places):
            if after not in routes:
                routes[after] = [*routes[places], f"[{cars[index].vid}{sign}]"]
                queue.append(after)
    return None


class Env(RushHourEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.SinglePlayerState(num_players, seed, _MOVE_LIMIT)
        cars = self._generate_random_puzzle()
        while not solution(cars):
            cars = self._generate_random_puzzle()
        self.state.reset({"vehicles": {car.vid: car for car in cars}}, self._prompt)
        self._observe_state()


class RushHour(Puzzle):
    env_class = Env
    moves = {r"([a-z]) ?([-+])": "[{}{}]"}
    addendum = (
        "A move slides a car one cell along its length: + is right or down, and - is left or up. "
        "You have {limit} moves."
    )
    limited = True

    def spell(self, text: str) -> str | None:
        action = super().spell(text.replace("\u2212", "-"))
        return action and action.upper()

    def legal_moves(self) -> list[str]:
        cars = self.data["vehicles"]
        return [
            f"[{name}{sign}]"
            for name, car in cars.items()
            for sign in "+-"
            if self.env._can_move(cars, car, sign == "+")
        ]

    def display(self, seat: int | None) -> d.Display:
        lot: list[list[d.Item]] = [[""] * self.env.BOARD_SIZE for _ in range(self.env.BOARD_SIZE)]
        for at, (name, car) in enumerate(self.data["vehicles"].items()):
            tone = "red" if name == "X" else _COLOURS[at % len(_COLOURS)]
            first, *middle, last = car.cells()
            back, forward = "←→" if car.horizontal else "↑↓"
            looks = {cell: d.item("", tone, note=name) for cell in middle}
            looks[first] = d.item(back, tone, key=f"{name}-", note=name)
            looks[last] = d.item(forward, tone, key=f"{name}+", note=name)
            for (row, column), look in looks.items():
                if column < len(lot):
                    lot[row][column] = look
        return d.display(
            d.tracks(self.moves_used()), d.grid(lot, "The red car leaves on the right")
        )
