from arena_games.rules.base import Rules


class TwoThirdsAverage(Rules):
    moves = {r"(?:guess:? ?)?(-?\d+(?:\.\d+)?)": "[{}]", r"(?:guess:? ?)?(\.\d+)": "[0{}]"}

    def legal_moves(self) -> list[str]:
        """Fractions are legal too, but are not listed."""
        guesses = range(int(self.env.min_guess), int(self.env.max_guess) + 1)
        return [f"[{guess}]" for guess in guesses]
