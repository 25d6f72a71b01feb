from arena_games.rules.base import Rules

_COURT = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_VERB = r"(?:(?:bid|play):? ?)?"


class SealedBids(Rules):
    """Each seat bids one card from its hand."""

    moves = {
        **{f"{_VERB}(?:{face}|{name})": f"[{face}]" for face, name in _COURT.items()},
        _VERB + r"(-?\d+)": "[{}]",
    }

    def legal_moves(self) -> list[str]:
        hand = self.data["player_hands"][self.to_move]
        return [f"[{self.env._val_to_face(card)}]" for card in hand]
