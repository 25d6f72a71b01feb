import random

from arena_games.bots.choosing import best
from arena_games.steps import View

Cell = tuple[int, int]

_STEPS = {"[up]": (0, 1), "[down]": (0, -1), "[left]": (-1, 0), "[right]": (1, 0)}


def any_free_cell(view: View, rng: random.Random) -> str:
    x, y = view["snakes"][view["turn"]][0]
    taken = {tuple(cell) for snake in view["snakes"] for cell in snake}
    safe = [
        move
        for move, (dx, dy) in _STEPS.items()
        if 0 <= x + dx < view["width"]
        and 0 <= y + dy < view["height"]
        and (x + dx, y + dy) not in taken
    ]
    return rng.choice(safe or list(_STEPS))


def reference(view: View, rng: random.Random) -> str:
    """Keep room to move, stay clear of other heads, and then make for the nearest apple."""
    own = view["snakes"][view["turn"]]
    taken = {tuple(cell) for snake in view["snakes"] for cell in snake}
    apples = {tuple(cell) for cell in view["apples"]}

    def beside(cell: Cell) -> list[Cell]:
        near = ((cell[0] + dx, cell[1] + dy) for dx, dy in _STEPS.values())
        return [
            (x, y)
            for x, y in near
            if 0 <= x < view["width"] and 0 <= y < view["height"] and (x, y) not in taken
        ]

    others = [snake[0] for snake in view["snakes"] if snake and snake != own]
    contested = {cell for head in others for cell in beside(head)}

    def worth(move: str) -> tuple[int, bool, int]:
        start = own[0][0] + _STEPS[move][0], own[0][1] + _STEPS[move][1]
        if start not in beside(own[0]):
            return 0, False, 0
        distances, reached = {start: 0}, [start]
        for cell in reached:
            for near in beside(cell):
                if near not in distances:
                    distances[near] = distances[cell] + 1
                    reached.append(near)
        nearest = min((distances[cell] for cell in distances if cell in apples), default=999)
        return min(len(reached), 2 * len(own) + 2), start not in contested, -nearest

    return best(list(_STEPS), worth, rng)
