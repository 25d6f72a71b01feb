import random

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.places import outlook_by_place
from arena_games.rules.rounds import by_seat, own_choice, round_of

_COURT = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_ROUNDS_PLAYED_OUT = 2
_VERB = r"(?:(?:bid|play):? ?)?"


class SealedBids(Rules):
    """A game in which each seat secretly bids one card from its hand in every round."""

    moves = {
        **{f"{_VERB}(?:{face}|{name})": f"[{face}]" for face, name in _COURT.items()},
        _VERB + r"(-?\d+)": "[{}]",
    }

    def legal_moves(self) -> list[str]:
        hand = self.data["player_hands"][self.to_move]
        return [f"[{self.env._val_to_face(card)}]" for card in hand]

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Shuffle the prizes to come, and redraw the others' sealed bids from their hands."""
        data = self.data
        to_come = sorted(data["prize_deck"][data["round"] :])
        data["prize_deck"][data["round"] :] = rng.sample(to_come, len(to_come))
        for other, bid in data["pending_bids"].items():
            if other != seat:
                hand = data["player_hands"][other] = sorted([*data["player_hands"][other], bid])
                data["pending_bids"][other] = hand.pop(rng.randrange(len(hand)))

    def outlook(self) -> list[float] | None:
        """Estimate the rewards between rounds, sharing the prizes left by the hands' strength."""
        data = self.data
        if data["pending_bids"] or len(data["player_hands"][0]) <= _ROUNDS_PLAYED_OUT:
            return None
        left = sum(data["prize_deck"][data["round"] - 1 :]) + data["carry_pot"]
        strengths = [sum(data["player_hands"][seat]) ** 2 for seat in self.seats]
        scores = [
            data["player_scores"][seat] + left * strength / sum(strengths)
            for seat, strength in enumerate(strengths)
        ]
        return outlook_by_place(scores, 5 + left / 3)

    def display(self, seat: int | None) -> d.Display:
        data, face = self.data, self.env._val_to_face
        pending = data["pending_bids"]

        def hand(side: int) -> d.Part:
            # A sealed bid has left the hand already, but only its own seat may know which it was.
            sealed = (
                [pending[side]] if side in pending and side != seat and not self.state.done else []
            )
            held = map(face, sorted(data["player_hands"][side] + sealed))
            items = [d.item(card, key=card if side == seat else "") for card in held]
            return d.cards(items, f"Player {side}'s cards")

        worth = data["current_prize"] + data["carry_pot"]
        return d.display(
            d.tracks(round_of(data["round"], 13) | by_seat(data["player_scores"])),
            d.cards(
                [d.item(face(data["current_prize"]), "yellow", name=f"worth {worth}")],
                f"The prize is worth {worth}",
            ),
            *map(hand, sorted(self.seats, key=lambda side: side != seat)),
            own_choice({side: face(card) for side, card in pending.items()}, seat),
        )
