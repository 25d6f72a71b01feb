import random

from arena_games.families.twenty_questions.rules import secrets_of
from arena_games.steps import View

_QUESTIONS = 3


def ask_at_random(view: View, rng: random.Random) -> str:
    """Ask about a few random words of the list, then guess one that was confirmed, or else any."""
    things = secrets_of(view["list"])[view["kind"]]
    for question, answer in view["answered"]:
        if answer == "yes" and (named := [each for each in things if f'"{each}"' in question]):
            return f"[{named[0]}]"
    thing = rng.choice(things)
    return f'Is the word "{thing}"?' if len(view["answered"]) < _QUESTIONS else f"[{thing}]"
