import random
import re
from string import ascii_lowercase
from typing import Any

from arena_games import display as d
from arena_games.families.battleship import fleets
from arena_games.rules.base import Rules
from arena_games.rules.messages import describe, echo, refuse
from arena_games.rules.squares import Square, holding, mark_at
from arena_games.textarena_compat.ta.envs.Battleship.env import BattleshipEnv

_WATER = "~"
_LOOKS = {
    _WATER: d.item("", "water"),
    "X": d.item("✕", "bad", name="hit"),
    "O": d.item("○", "water", name="miss"),
}


def _shot_at(square: Square) -> str:
    return f"[{ascii_lowercase[square[0]]}{square[1]}]"


class WideBattleshipEnv(BattleshipEnv):
    """Battleship for wide grids, on which the library would report the square A12 as A1."""

    def step(self, action: str) -> Any:
        state, seat = self.state, self.state.current_player_id
        echo(state, action)
        shot = re.fullmatch(r"\[([A-Z])(\d+)\]", action.upper())
        if not shot:
            return refuse(state, "Name one square, as in [a4].")
        row, column, name = ord(shot[1]) - ord("A"), int(shot[2]), shot[0][1:-1]
        fleet, shots = state.game_state["board"][1 - seat], state.game_state["tracking_board"][seat]
        if (mark := mark_at(shots, row, column)) != _WATER:
            return refuse(state, f"You have fired at {name}." if mark else f"There is no {name}.")

        ship = fleet[row][column]
        fleet[row][column] = shots[row][column] = "O" if ship == _WATER else "X"
        result = "Miss" if ship == _WATER else "Hit" if any(holding(fleet, ship)) else "Sunk"
        for viewer in (0, 1):
            boards = self._render_player_view(viewer)
            describe(state, f"{result}! Player {seat} fired at {name}.\n{boards}", viewer)
        if self._check_win(seat):
            state.set_winner(seat, f"Player {seat} sank the whole enemy fleet.")
        return state.step()


class Battleship(Rules):
    moves = {r"([a-z]) ?[-,]? ?(\d+)": "[{}{}]"}

    def reset(self, seats: int, seed: int) -> None:
        super().reset(seats, seed)
        self._shots: list[list[fleets.Shot]] = [[], []]
        """What each seat has been told of its shots, in order."""

    def step(self, action: str) -> None:
        seat, fleet = self.to_move, self.data["board"][1 - self.to_move]
        before = [list(row) for row in fleet]
        super().step(action)
        if fleet != before:
            row, column = ord(action[1].lower()) - ord("a"), int(action[2:-1])
            hit = (ship := before[row][column]) != _WATER
            sank = hit and not any(ship in marks for marks in fleet)
            self._shots[seat].append(fleets.Shot((row, column), hit, sank))

    def legal_moves(self) -> list[str]:
        untried = holding(self.data["tracking_board"][self.to_move], _WATER)
        return list(map(_shot_at, untried))

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Give the other seat a fleet that fits this one's misses, hits and sinkings."""
        data, other = self.data, 1 - seat
        ships = fleets.draw(self.env.grid_size, self.env.ships, self._shots[seat], rng)
        board = data["board"][other] = [list(row) for row in data["tracking_board"][seat]]
        for name, squares in ships.items():
            data["ship_placements"][other][name] = [squares[0], squares[-1]]
            for row, column in squares:
                if board[row][column] == _WATER:
                    board[row][column] = name[0]

    def shots_that_would_hit(self, seat: int) -> list[str]:
        """Return the moves that would hit a ship, which the seat does not know."""
        initials = (name[0] for name in self.env.ships)
        return list(map(_shot_at, holding(self.data["board"][1 - seat], *initials)))

    def display(self, seat: int | None) -> d.Display:
        shots, size = self.data["tracking_board"], self.env.grid_size

        def waters(rows: list[list[str]], title: str, key: str = "") -> d.Part:
            return d.grid(
                (
                    [_LOOKS.get(mark) or d.item(mark, "wall", name="ship") for mark in row]
                    for row in rows
                ),
                title,
                key=key,
                row_labels=ascii_lowercase[:size],
                col_labels=range(size),
            )

        if seat is None:
            return d.display(*(waters(shots[1 - s], f"Player {s}'s fleet") for s in self.seats))
        return d.display(
            waters(shots[seat], f"Player {1 - seat}'s fleet", "{row}{col}"),
            waters(self.data["board"][seat], f"Player {seat}'s fleet"),
        )


class WideBattleship(Battleship):
    env_class = WideBattleshipEnv
