from random import Random

from arena_games import display as d
from arena_games.rules.puzzle import Puzzle


class Blackjack(Puzzle):
    moves = {"hit": "[Hit]", "stand|stay|stick": "[Stand]"}
    addendum = "The dealer draws to 17. Your score is the share of the hands that you win."
    keeps_progress = True

    def progress(self) -> float:
        return float(self.data["results_summary"]["win"] / self.data["num_hands"])

    def legal_moves(self) -> list[str]:
        return ["[Hit]", "[Stand]"]

    def redeal(self, seat: int, rng: Random) -> None:
        self.data["dealer_hand"][1] = rng.choice(self.env.ranks) + rng.choice(self.env.suits)

    def display(self, seat: int | None) -> d.Display:
        data, results = self.data, self.data["results_summary"]
        shown, *rest = data["dealer_hand"]
        dealer = [shown, *(rest if self.state.done else [d.item("", "hidden")])]
        return d.display(
            d.tracks(
                {
                    "Hand": (min(data["hand_number"], data["num_hands"]), data["num_hands"]),
                    "Won": results["win"],
                    "Drawn": results["draw"],
                    "Lost": results["lose"],
                }
            ),
            d.cards(dealer, "Dealer"),
            d.cards(
                data["player_hand"], f"Player 0's hand: {self.env._hand_score(data['player_hand'])}"
            ),
        )
