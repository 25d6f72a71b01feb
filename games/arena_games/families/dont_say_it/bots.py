import random

from arena_games import words
from arena_games.steps import View

_QUESTIONS = (
    "Which would you rather talk about: {}, {} or {}?",
    "What do {}, {} and {} bring to mind?",
    "Pick the odd one out: {}, {}, {}.",
)


def ask_about_words(view: View, rng: random.Random) -> str:
    """Hides its own word between two others, in the hope of an echo."""
    topics = [view["word"], *rng.sample(words.nouns(everyday=True), 2)]
    rng.shuffle(topics)
    return rng.choice(_QUESTIONS).format(*topics)
