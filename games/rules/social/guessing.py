"""Repeated games of one secret choice each, played as the library has them."""

from games.rules.base import Rules


class MatchingPennies(Rules):
    moves = {r"h|heads?": "[heads]", r"t|tails?": "[tails]"}

    def legal_moves(self) -> list[str]:
        return list(self.moves.values())

    def roles(self) -> list[str]:
        return ["Matcher", "Mismatcher"]


class RockPaperScissors(Rules):
    moves = {r"r|rock": "[rock]", r"p|paper": "[paper]", r"s|scissors?": "[scissors]"}

    def legal_moves(self) -> list[str]:
        return list(self.moves.values())


class TwoThirdsAverage(Rules):
    moves = {r"(?:guess:? ?)?(-?\d+(?:\.\d+)?)": "[{}]", r"(?:guess:? ?)?(\.\d+)": "[0{}]"}

    def legal_moves(self) -> list[str]:
        """Fractions are legal too, but are not listed."""
        guesses = range(int(self.env.min_guess), int(self.env.max_guess) + 1)
        return [f"[{guess}]" for guess in guesses]
