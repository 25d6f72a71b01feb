import re

from arena_games import display as d
from arena_games import words
from arena_games.replies import Talk
from arena_games.rules.judged import Guessing
from arena_games.steps import View
from arena_games.textarena_compat import random


def secrets_of(listed: str) -> dict[str, list[str]]:
    """Return the secrets in this word list, by kind."""
    lines = (line.partition(": ") for line in words.lines_of(__package__, listed))
    return {kind: things.split(", ") for kind, _, things in lines}


class TwentyQuestions(Guessing):
    # One word only, so that a short question without its question mark is never the guess.
    moves = {r"(?:guess: ?)?(?:(?:an?|the) )?([a-z]+)": "[{}]"}

    def deal(self) -> None:
        super().deal()
        self.word_list = "rare.txt" if self.game.options["hardcore"] else "everyday.txt"
        self.kind, things = random.choice([*secrets_of(self.word_list).items()])
        self.secret = random.choice(things)

    def prompt(self, seat: int) -> str:
        return (
            f"You are playing Twenty Questions. The secret is one word, and it is {self.kind}.\n"
            f"Ask up to {self.questions} questions, one a turn, with no square brackets. The host "
            "answers yes, no or unknown. You have one guess, which ends the game: write the word "
            "in square brackets. A right guess wins."
        )

    def talk(self) -> Talk:
        return Talk.MOVE_OPTIONAL

    def about_the_secret(self) -> str:
        return f'The secret is "{self.secret}", which is {self.kind}.'

    def play(self, seat: int, action: str) -> None:
        if guess := re.search(r"\[([^\[\]]*)\]", action):
            self.end_with_guess(guess[0], right=guess[1] in (self.secret, f"{self.secret}s"))
        else:
            self.ask_the_host(action)

    def view(self, seat: int | None) -> View:
        return super().view(seat) | {"kind": self.kind, "list": self.word_list}

    def display(self, seat: int | None) -> d.Display:
        return d.display(
            d.note(f"It is {self.kind}.", "The secret"),
            *self.progress(),
            self.question_box(),
            d.form("Guess", "[{}]", d.text_field("Your only guess")),
        )
