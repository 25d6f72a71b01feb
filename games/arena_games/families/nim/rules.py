from arena_games.rules.base import Rules
from arena_games.steps import View


class Nim(Rules):
    moves = {r"(?:pile ?)?(-?\d+)(?: ?[,:] ?| )(?:(?:quantity|take) )?(-?\d+)": "[{} {}]"}
    last_move: View | None = None

    def step(self, action: str) -> None:
        seat, before = self.to_move, list(self.data["piles"])
        super().step(action)
        for pile, size in enumerate(self.data["piles"]):
            if size < before[pile]:
                self.last_move = {"seat": seat, "pile": pile, "taken": before[pile] - size}

    def legal_moves(self) -> list[str]:
        piles = enumerate(self.data["piles"])
        return [f"[{pile} {taken + 1}]" for pile, size in piles for taken in range(size)]

    def view(self, seat: int | None) -> View:
        return {"piles": list(self.data["piles"]), "last_move": self.last_move}
