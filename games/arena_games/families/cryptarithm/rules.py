from typing import Any

from arena_games import display as d
from arena_games.rules.messages import echo
from arena_games.rules.puzzle import Puzzle, parts
from arena_games.textarena_compat import random
from arena_games.textarena_compat.ta.envs.Cryptarithm.env import CryptarithmEnv

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
"""The letters that stand for digits. There are no vowels, so that the sum spells no word."""


def _deal(digits: int) -> str:
    """Return a true sum, with a letter in place of each digit."""
    addends = range(10 ** (digits - 1), 10**digits)
    first, second = random.choice(addends), random.choice(addends)
    cipher = str.maketrans("0123456789", "".join(random.sample(_LETTERS, 10)))
    return f"{first} + {second} = {first + second}".translate(cipher)


def _assignment(action: str) -> tuple[str, int]:
    letter, digit = parts(action)
    return letter.upper(), int(digit)


class Env(CryptarithmEnv):
    def __init__(self, equation: str, max_turns: int, num_digits: int = 5) -> None:
        """Create a game with a random sum, ignoring the library's fixed `equation`."""
        super().__init__(_deal(num_digits), max_turns)

    def step(self, action: str) -> Any:
        """Play a move.

        The library's `step` passes its arguments to the state in the wrong order.
        """
        echo(self.state, action)
        letter, digit = _assignment(action)
        self.mapping[letter] = digit
        self._observe()
        if len(self.mapping) == len(self.letters):
            holds = self._equation_holds()
            self.state.set_outcome(float(holds), f"The sum is {'right' if holds else 'wrong'}.")
        return self.state.step()


class Cryptarithm(Puzzle):
    env_class = Env
    moves = {r"([a-z]) ?[=:,]? ?(\d+)": "[{} {}]"}
    addendum = (
        "No word starts with 0. The sum is judged as soon as every letter has a digit. "
        "You have {limit} moves."
    )
    limited = True

    def spell(self, text: str) -> str | None:
        action = super().spell(text)
        return action and action.upper()

    def objection(self, action: str) -> str | None:
        letter, digit = _assignment(action)
        if letter not in self.env.letters:
            return f"The sum has no {letter}."
        if digit > 9:
            return "A letter stands for a single digit."
        if digit == 0 and letter in self.env.first_letters:
            return "No word may start with 0."
        if digit in (taken for other, taken in self.env.mapping.items() if other != letter):
            return f"Another letter already stands for {digit}."
        return None

    def progress(self) -> float:
        """Give no partial credit. The library pays for each letter with a digit, right or wrong."""
        return 0.0

    def legal_moves(self) -> list[str]:
        moves = (f"[{letter} {n}]" for letter in sorted(self.env.letters) for n in range(10))
        return [move for move in moves if not self.objection(move)]

    def display(self, seat: int | None) -> d.Display:
        env = self.env

        def spelt(word: str, sign: str) -> list[d.Item]:
            gap = [d.item("", "gap")] * (len(env.result) - len(word))
            letters = [d.item(each, key=each, note=str(env.mapping.get(each, ""))) for each in word]
            return [d.item(sign, "gap"), *gap, *letters]

        rows = [spelt(word, "+" if at else "") for at, word in enumerate(env.addends)]
        return d.display(
            d.tracks(self.moves_used()),
            d.words([*rows, spelt(env.result, "=")], "A letter, then its digit"),
            picks={r"\[(\w) (\d)\]": ["{0}", "{1}"]},
        )
