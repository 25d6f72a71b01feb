import math
import re
from random import Random

from arena_games import display as d
from arena_games.families.mastermind import codes
from arena_games.rules.puzzle import GAP, Puzzle

_MOST_CODES_LISTED = 720
"""The most codes that are listed as moves.

Four of six numbers make 360, and four of eight 1,680.
"""
_COLOURS = ("purple", "red", "orange", "yellow", "green", "blue")


class Mastermind(Puzzle):
    limited = True

    def spell(self, text: str) -> str | None:
        if not re.fullmatch(rf"\d+(?:{GAP}\d+)*", text, re.ASCII):
            return None
        run_together = text.isdigit() and len(text) == self.env.code_length
        guess = list(text) if run_together else text.replace(",", " ").split()
        return f"[{' '.join(guess)}]"

    def legal_moves(self) -> list[str] | None:
        if not self._lists_codes():
            return None
        tried = {tuple(entry["guess"]) for entry in self.data["history"]}
        every = codes.as_codes(codes.candidates(codes.Knowledge.of(self.env)._replace(answered=())))
        return [f"[{' '.join(map(str, code))}]" for code in every if code not in tried]

    def redeal(self, seat: int, rng: Random) -> None:
        fitting = codes.candidates(codes.Knowledge.of(self.env))
        self.data["secret_code"] = fitting[:, rng.randrange(fitting.shape[1])].tolist()

    def display(self, seat: int | None) -> d.Display:
        env, history = self.env, self.data["history"]
        pegs = [
            [
                d.item(number, _COLOURS[number % len(_COLOURS)], name=str(number))
                for number in each["guess"]
            ]
            for each in history
        ]
        notes = [f"{each['black']} black, {each['white']} white" for each in history]
        fields = [
            d.number_field(f"Peg {at + 1}", 1, env.num_numbers) for at in range(env.code_length)
        ]
        typed = d.form("Guess", f"[{' '.join(['{}'] * env.code_length)}]", *fields)
        return d.display(
            d.tracks(self.moves_used()),
            d.words(
                [*pegs, [d.item("?", "hidden")] * env.code_length],
                "Black is right and in place, and white is right but elsewhere",
                notes=notes,
            ),
            None if self._lists_codes() else typed,
            picks={
                r"\[" + " ".join([r"(\d+)"] * env.code_length) + r"\]": [
                    f"{{{at}}}" for at in range(env.code_length)
                ]
            },
        )

    def _lists_codes(self) -> bool:
        numbers, length = self.env.num_numbers, self.env.code_length
        count: int = numbers**length if self.env.duplicate_numbers else math.perm(numbers, length)
        return count <= _MOST_CODES_LISTED
