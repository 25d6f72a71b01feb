import random

from arena_games import words
from arena_games.steps import View


def any_clue_or_guess(view: View, rng: random.Random) -> str:
    if view["phase"] == "guess":
        return str(rng.choice(view["legal"]))
    while True:
        clue = rng.choice(words.nouns(everyday=True))
        if not any(word in clue or clue in word for word in view["words"]):
            return f"[{clue} 1]"
