import random

from arena_games.steps import View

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
