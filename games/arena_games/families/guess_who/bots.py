import random

from arena_games.bots.choosing import best
from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    """Ask about the trait that splits the remaining people most evenly, and at last guess."""
    traits = {trait for look in view["people"].values() for trait in look}
    known = [(trait, answer == "yes") for trait, answer in view["answered"] if trait in traits]
    left = {
        name: look
        for name, look in view["people"].items()
        if all((trait in look) == has for trait, has in known)
    }
    questions = [move for move in view["legal"] if move[1:-1] in traits]
    if len(left) == 1 or not questions:
        return f"[{rng.choice(sorted(left))}]"

    def evenness(move: str) -> int:
        return -abs(2 * sum(move[1:-1] in look for look in left.values()) - len(left))

    return best(questions, evenness, rng)
