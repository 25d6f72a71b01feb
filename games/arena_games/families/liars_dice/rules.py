import random
from typing import Any

from arena_games.rules.base import Rules
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.LiarsDice.env import LiarsDiceEnv

FACES = range(1, 7)


class CorrectedLiarsDiceEnv(LiarsDiceEnv):
    """Liar's Dice that accepts a bid of more dice of a lower face.

    The library refuses such a bid, though its prompt allows it.
    """

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return str(super()._prompt(player_id, game_state)) + (
            "\nA bid gives the quantity, then the face. The quantity may never go down, or exceed "
            "the number of dice in play."
        )

    def _is_valid_bid(self, quantity: int, face: int, standing: dict[str, int]) -> tuple[bool, str]:
        in_play = sum(self.state.game_state["remaining_dice"].values())
        if face not in FACES:
            return False, "The face must be from 1 to 6."
        if not 1 <= quantity <= in_play:
            return False, f"The quantity must be from 1 to {in_play}, the dice in play."
        higher = (quantity, face) > (standing["quantity"], standing["face_value"])
        return higher, "Bid more dice, or as many of a higher face."


class LiarsDice(Rules):
    env_class = CorrectedLiarsDiceEnv
    moves = {r"call": "[Call]", r"bid ?:? ?(\d+)(?: ?, ?| )(\d+)": "[Bid: {}, {}]"}
    plays_on = True
    last_call: View | None = None
    """The last call's public result: how many dice had the face, but not whose they were."""
    bids: tuple[tuple[int, int], ...] = ()
    """The quantity and face of each bid of this round, which every seat has heard."""

    def step(self, action: str) -> None:
        quantity, face = self._bid()
        if action == "[Call]" and face:
            found = sum(dice.count(face) for dice in self.data["dice_rolls"].values())
            loser = self.data["last_bidder_id"] if found < quantity else self.to_move
            self.last_call = {"quantity": quantity, "face": face, "found": found, "loser": loser}
        super().step(action)
        if (standing := self._bid()) != (quantity, face):
            self.bids = (*self.bids, standing) if standing[0] else ()

    def legal_moves(self) -> list[str]:
        standing = self._bid()
        bids = [
            f"[Bid: {quantity}, {face}]"
            for quantity in range(1, sum(self._dice_left()) + 1)
            for face in FACES
            if (quantity, face) > standing
        ]
        return ["[Call]", *bids] if standing[0] else bids

    def view(self, seat: int | None) -> View:
        quantity, face = self._bid()
        bid = {"quantity": quantity, "face": face, "seat": self.data["last_bidder_id"]}
        return {
            "dice_left": self._dice_left(),
            "bid": bid if face else None,
            "last_call": self.last_call,
            "hand": None if seat is None else list(self.data["dice_rolls"][seat]),
        }

    def redeal(self, seat: int, rng: random.Random) -> None:
        for other, count in enumerate(self._dice_left()):
            if other != seat:
                self.data["dice_rolls"][other] = rng.choices(FACES, k=count)

    def is_eliminated(self, seat: int) -> bool:
        return not self._dice_left()[seat]

    def _bid(self) -> tuple[int, int]:
        return self.data["current_bid"]["quantity"], self.data["current_bid"]["face_value"]

    def _dice_left(self) -> list[int]:
        return [self.data["remaining_dice"][seat] for seat in self.seats]
