"""The library's Sokoban in rooms of our own.

The library's rooms take seconds to make, and ignore the move limit.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from arena_games import display as d
from arena_games.rules.puzzle import ARROWS, DIRECTIONS, STEPS, Cell, Puzzle, parts
from arena_games.textarena_compat import random, ta
from arena_games.textarena_compat.ta.envs.Sokoban.env import SokobanEnv

WALL, FLOOR, GOAL, BOX_ON_GOAL, BOX, PLAYER = range(6)

_FLOOR_SHARE = 0.85
_LIMIT_SHARE = 0.8
"""The share of the move limit within which a room can be solved, which allows for a detour."""
_ROOMS_COMPARED = 8
_LOOKS = (
    d.item("#", "wall", name="wall"),
    "",
    d.item("O", name="goal"),
    d.item("√", "green", name="box on a goal"),
    d.item("X", "orange", name="box"),
    d.item("P", "seat0", name="Player 0"),
)
"""The display item for each of the library's cell codes, with the signs that its rules explain."""


class _Room(NamedTuple):
    floor: list[Cell]
    goals: list[Cell]
    boxes: list[Cell]
    player: Cell

    def displacement(self) -> int:
        return sum(
            min(abs(box[0] - goal[0]) + abs(box[1] - goal[1]) for goal in self.goals)
            for box in self.boxes
        )


def _walks(start: Cell, free: set[Cell]) -> dict[Cell, int]:
    found, queue = {start: 0}, [start]
    for row, column in queue:
        for down, right in STEPS.values():
            cell = row + down, column + right
            if cell in free and cell not in found:
                found[cell] = found[row, column] + 1
                queue.append(cell)
    return found


def _scrambled_room(size: Cell, count: int, moves: int) -> _Room:
    """Return a room made by playing a solved one backwards, so that `moves` moves can solve it."""
    inside = list(product(range(1, size[0] - 1), range(1, size[1] - 1)))
    floor = random.sample(inside, round(len(inside) * _FLOOR_SHARE))
    player, *goals = random.sample(floor, count + 1)
    boxes = list(goals)
    while True:
        walks = _walks(player, set(floor) - set(boxes))
        pulls = [
            (index, (row + down, column + right), (row + 2 * down, column + 2 * right))
            for index, (row, column) in enumerate(boxes)
            for down, right in STEPS.values()
        ]
        pulls = [pull for pull in pulls if walks.get(pull[1], moves) < moves and pull[2] in walks]
        if not pulls:
            return _Room(floor, goals, boxes, player)
        index, beside, player = random.choice(pulls)
        boxes[index] = beside
        moves -= walks[beside] + 1


class Env(SokobanEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.SinglePlayerState(num_players, seed, self.max_turns)
        rooms: list[_Room] = []
        while len(rooms) < _ROOMS_COMPARED:
            room = _scrambled_room(
                self.dim_room, self.num_boxes, int(self.max_turns * _LIMIT_SHARE)
            )
            if set(room.boxes).isdisjoint(room.goals):
                rooms.append(room)
        room = max(rooms, key=_Room.displacement)
        self.room_fixed = np.full(self.dim_room, WALL)
        for cell in room.floor:
            self.room_fixed[cell] = GOAL if cell in room.goals else FLOOR
        self.room_state = self.room_fixed.copy()
        for cell in room.boxes:
            self.room_state[cell] = BOX
        self.room_state[room.player] = PLAYER
        self.player_position = np.array(room.player)
        self.state.reset({}, self._generate_player_prompt)
        self._observe_current_state()

    def create_board_str(self, board_state: Any) -> str:
        board: str = super().create_board_str(board_state)
        on_goal = self.room_fixed[tuple(self.player_position)] == GOAL
        return f"{board}You are standing on a goal.\n" if on_goal else board


class Sokoban(Puzzle):
    env_class = Env
    moves = DIRECTIONS
    addendum = "You have {limit} moves."
    limited = True

    def legal_moves(self) -> list[str]:
        return [move for move in STEPS if not self.env._would_collide_with_wall(*parts(move))]

    def layout(self) -> tuple[frozenset[Cell], frozenset[Cell], frozenset[Cell], Cell]:
        """Return where the floor, the goals, the boxes and the player are."""

        def cells(room: Any, *codes: int) -> frozenset[Cell]:
            rows = enumerate(room.tolist())
            return frozenset((r, c) for r, row in rows for c, at in enumerate(row) if at in codes)

        fixed, now = self.env.room_fixed, self.env.room_state
        player = tuple(self.env.player_position.tolist())
        return cells(fixed, FLOOR, GOAL), cells(fixed, GOAL), cells(now, BOX, BOX_ON_GOAL), player

    def display(self, seat: int | None) -> d.Display:
        room = [[_LOOKS[code] for code in row] for row in self.env.room_state]
        row, column = self.env.player_position
        if self.env.room_fixed[row, column] == GOAL:
            room[row][column] = d.item("P", "seat0", note="O", name="Player 0, on a goal")
        return d.display(d.tracks(self.moves_used()), d.grid(room), picks=ARROWS)
