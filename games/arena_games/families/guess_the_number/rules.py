from arena_games.rules.puzzle import Puzzle


class GuessTheNumber(Puzzle):
    moves = {r"(?:guess:? )?(\d+)": "[{}]"}
    limited = True

    def legal_moves(self) -> list[str]:
        choices = range(self.env.min_number, self.env.max_number + 1)
        return [f"[{number}]" for number in choices if number not in self.env.guessed_numbers]
