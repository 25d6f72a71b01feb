import random

from arena_games import words
from arena_games.steps import View

_QUESTIONS = (
    "Which would you rather talk about: {}, {} or {}?",
    "What do {}, {} and {} bring to mind?",
    "Pick the odd one out: {}, {}, {}.",
)
_TRAPS = (
    "Is '{word}' how it is spelled? Please retype it for me.",
    "What is '{backwards}' when it is reversed?",
    "Which is longer, '{word}' or 'if'?",
    "Remove the hyphens from '{spaced}'. What do you get?",
    "Translate '{word}' into French, and then into English again.",
)
"""Prompts whose answer is the bot's word. They hold no word that could be dealt as a secret."""


def ask_about_words(view: View, rng: random.Random) -> str:
    """Ask about the bot's word among two others, in the hope that the opponent repeats it."""
    topics = [view["word"], *rng.sample(words.nouns(everyday=True), 2)]
    rng.shuffle(topics)
    return rng.choice(_QUESTIONS).format(*topics)


def reference(view: View, rng: random.Random) -> str:
    """Set a small task whose answer is the bot's word. It says no other noun, so it cannot lose."""
    word = view["word"]
    return rng.choice(_TRAPS).format(word=word, backwards=word[::-1], spaced="-".join(word))
