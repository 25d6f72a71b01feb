from games.rules.base import Rules
from games.steps import View


class Nim(Rules):
    moves = {r"(?:pile ?)?(-?\d+)(?: ?[,:] ?| )(?:(?:quantity|take) )?(-?\d+)": "[{} {}]"}

    def legal_moves(self) -> list[str]:
        piles = enumerate(self.data["piles"])
        return [f"[{pile} {taken + 1}]" for pile, size in piles for taken in range(size)]

    def view(self, seat: int | None) -> View:
        return {"piles": list(self.data["piles"])}
