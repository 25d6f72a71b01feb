from games.rules.base import Rules
from games.steps import View


class LiarsDice(Rules):
    moves = {r"call": "[Call]", r"bid ?:? ?(\d+)(?: ?, ?| )(\d+)": "[Bid: {}, {}]"}
    plays_on = True

    def legal_moves(self) -> list[str]:
        """The library has no ceiling on bids. Those above the dice in play are not listed."""
        quantity, face = self._bid()
        bids = [
            f"[Bid: {higher_quantity}, {higher_face}]"
            for higher_quantity in range(max(quantity, 1), sum(self._dice_left()) + 1)
            for higher_face in range(max(face, 1), 7)
            if (higher_quantity, higher_face) != (quantity, face)
        ]
        return ["[Call]", *bids] if quantity else bids

    def view(self, seat: int | None) -> View:
        quantity, face = self._bid()
        bid = {"quantity": quantity, "face": face, "seat": self.data["last_bidder_id"]}
        return {
            "dice_left": self._dice_left(),
            "bid": bid if face else None,
            "hand": None if seat is None else list(self.data["dice_rolls"][seat]),
        }

    def _bid(self) -> tuple[int, int]:
        return self.data["current_bid"]["quantity"], self.data["current_bid"]["face_value"]

    def _dice_left(self) -> list[int]:
        return [self.data["remaining_dice"][seat] for seat in self.seats]
