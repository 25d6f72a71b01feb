from arena_games import display as d
from arena_games.rules.puzzle import Puzzle


class GuessTheNumber(Puzzle):
    moves = {r"(?:guess:? )?(\d+)": "[{}]"}
    limited = True

    def legal_moves(self) -> list[str]:
        choices = range(self.env.min_number, self.env.max_number + 1)
        return [f"[{number}]" for number in choices if number not in self.env.guessed_numbers]

    def display(self, seat: int | None) -> d.Display:
        env, hints = self.env, self.data["guess_history"]
        guesses = [d.item(number, note=hint) for number, hint in hints]
        return d.display(
            d.tracks(self.moves_used()),
            d.cards(guesses, "Guesses", empty=f"It is from {env.min_number} to {env.max_number}."),
            d.form("Guess", "[{}]", d.number_field("Your guess", env.min_number, env.max_number)),
            picks={".*": []},
        )
