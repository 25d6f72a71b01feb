import random

from arena_games.steps import View


def flip_any_two(view: View, rng: random.Random) -> str:
    return "[{} {}]".format(*rng.sample(view["face_down"], 2))
