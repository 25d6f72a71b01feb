import re
from itertools import permutations

from arena_games.rules.puzzle import GAP, Puzzle

_MOST_NUMBERS_LISTED = 6
"""Six numbers make 360 codes. Eight make 1,680."""


class Mastermind(Puzzle):
    limited = True

    def spell(self, text: str) -> str | None:
        if not re.fullmatch(rf"\d+(?:{GAP}\d+)*", text, re.ASCII):
            return None
        run_together = text.isdigit() and len(text) == self.env.code_length
        guess = list(text) if run_together else text.replace(",", " ").split()
        return f"[{' '.join(guess)}]"

    def legal_moves(self) -> list[str] | None:
        if self.env.num_numbers > _MOST_NUMBERS_LISTED:
            return None
        tried = {tuple(entry["guess"]) for entry in self.data["history"]}
        codes = permutations(range(1, self.env.num_numbers + 1), self.env.code_length)
        return [f"[{' '.join(map(str, code))}]" for code in codes if code not in tried]
