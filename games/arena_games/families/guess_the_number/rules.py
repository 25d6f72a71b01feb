from random import Random

from arena_games import display as d
from arena_games.rules.puzzle import Puzzle


class GuessTheNumber(Puzzle):
    moves = {r"(?:guess:? )?(\d+)": "[{}]"}
    limited = True

    def legal_moves(self) -> list[str]:
        choices = range(self.env.min_number, self.env.max_number + 1)
        return [f"[{number}]" for number in choices if number not in self.env.guessed_numbers]

    def candidates(self) -> range:
        """Return the numbers that fit every hint."""
        hints = self.data["guess_history"]
        lowest = max([self.env.min_number, *(n + 1 for n, hint in hints if hint == "higher")])
        highest = min([self.env.max_number, *(n - 1 for n, hint in hints if hint == "lower")])
        return range(lowest, highest + 1)

    def redeal(self, seat: int, rng: Random) -> None:
        self.env.game_number = self.data["game_number"] = rng.choice(self.candidates())

    def display(self, seat: int | None) -> d.Display:
        env, hints = self.env, self.data["guess_history"]
        guesses = [d.item(number, note=hint) for number, hint in hints]
        return d.display(
            d.tracks(self.moves_used()),
            d.cards(guesses, "Guesses", empty=f"It is from {env.min_number} to {env.max_number}."),
            d.form("Guess", "[{}]", d.number_field("Your guess", env.min_number, env.max_number)),
            picks={".*": []},
        )
