from arena_games.rules.base import Rules
from arena_games.steps import View


class PigDice(Rules):
    idle_moves = ("[hold]", "[roll]")  # Holding nothing, and a second bust in a row.
    moves = {r"(roll|hold)": "[{}]"}

    def legal_moves(self) -> list[str]:
        return ["[roll]", "[hold]"]

    def view(self, seat: int | None) -> View:
        return {
            "scores": list(self.data["scores"]),
            "target": self.env.winning_score,
            "turn_total": self.data["turn_total"],
            "rolls": [int(roll.strip("'")) for roll in self.data["turn_rolls"]],
            "last_roll": self.env.roll_value,
        }
