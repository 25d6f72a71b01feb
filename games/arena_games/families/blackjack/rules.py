from arena_games.rules.puzzle import Puzzle


class Blackjack(Puzzle):
    moves = {"hit": "[Hit]", "stand|stay|stick": "[Stand]"}
    addendum = "The dealer draws to 17. Your score is the share of the hands that you win."
    keeps_progress = True

    def progress(self) -> float:
        return float(self.data["results_summary"]["win"] / self.data["num_hands"])

    def legal_moves(self) -> list[str]:
        return ["[Hit]", "[Stand]"]
