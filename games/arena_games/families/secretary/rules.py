from random import Random

from arena_games import display as d
from arena_games.rules.base import Rules


class Secretary(Rules):
    moves = {"accept": "[accept]", "continue|skip": "[continue]"}

    def legal_moves(self) -> list[str]:
        return ["[accept]", "[continue]"]

    def redeal(self, seat: int, rng: Random) -> None:
        seen = self.data["current_idx"]
        self.data["draws"][seen:] = [rng.random() for _ in range(seen, self.env.N)]

    def display(self, seat: int | None) -> d.Display:
        *passed, current = self.data["draws"][: self.data["current_idx"]]
        return d.display(
            d.tracks({"Value": (len(passed) + 1, self.env.N)}),
            d.cards([*(d.item(f"{each:.4f}", "dim") for each in passed), f"{current:.4f}"]),
            d.note(f"The best was {max(self.data['draws']):.4f}.") if self.state.done else None,
        )
