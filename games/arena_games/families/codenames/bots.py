import random

from arena_games import words
from arena_games.bots.choosing import best
from arena_games.steps import View

_LETTERS_TO_GUESS = 2


def any_clue_or_guess(view: View, rng: random.Random) -> str:
    if view["phase"] == "guess":
        return str(rng.choice(view["legal"]))
    while True:
        clue = rng.choice(words.nouns(everyday=True))
        if not any(word in clue or clue in word for word in view["words"]):
            return f"[{clue} 1]"


def reference(view: View, rng: random.Random) -> str:
    """Give clues and guess by shared first letters, since the bot knows no meanings."""
    cards = zip(view["words"], view["colours"], view["revealed"], strict=True)
    hidden = {word: colour for word, colour, revealed in cards if not revealed}
    if view["phase"] == "guess":
        clue = view["clue"]["word"] or ""
        guess = best(list(hidden), lambda word: _shared(word, clue), rng)
        has_guesses = view["guesses_left"] > 1  # The last guess is a bonus, with no clue.
        is_meant = has_guesses and _shared(guess, clue) >= _LETTERS_TO_GUESS
        return f"[{guess}]" if is_meant else "[pass]"
    own = [word for word, colour in hidden.items() if colour == view["team"]]
    for target in rng.sample(own, len(own)):
        start = target[:_LETTERS_TO_GUESS]
        clues = [noun for noun in words.nouns(everyday=False) if noun.startswith(start)]
        for clue in sorted(clues, key=lambda clue: -_shared(clue, target)):
            stands_out = all(
                _shared(clue, word) < _shared(clue, target) for word in hidden if word not in own
            )
            if stands_out and not any(word in clue or clue in word for word in view["words"]):
                return f"[{clue} 1]"
    return any_clue_or_guess(view, rng)


def _shared(word: str, other: str) -> int:
    """Return the length of the two words' common prefix."""
    return max(n for n in range(min(len(word), len(other)) + 1) if word[:n] == other[:n])
