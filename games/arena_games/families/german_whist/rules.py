import random

from arena_games import display as d
from arena_games.rules import unseen
from arena_games.rules.base import Rules
from arena_games.rules.places import outlook_by_place
from arena_games.rules.rounds import by_seat
from arena_games.rules.tricks import PLAY_A_POSITION, Card, face, trick_and_hand


class GermanWhist(Rules):
    moves = PLAY_A_POSITION

    def reset(self, seats: int, seed: int) -> None:
        super().reset(seats, seed)
        self._shown: set[str] = {face(self.data["next_card"])}
        """The cards that have lain face up on the deck."""
        self._lacking = [[""] * len(self._hand(seat)) for seat in self.seats]
        """For each card of each hand, the suits that its holder failed to follow while it was held.

        The card cannot be of those suits.
        """

    def step(self, action: str) -> None:
        seat, turn, trick = self.to_move, self.state.turn, self.data["current_trick"]
        held = list(self._hand(seat))
        super().step(action)
        if self.state.turn == turn or self.state.done:
            return
        (_, led), (_, played) = trick[0], trick[-1]
        del self._lacking[seat][held.index(played)]
        if played["suit"] != led["suit"]:
            self._lacking[seat] = [suits + led["suit"] for suits in self._lacking[seat]]
        for side, lacking in enumerate(self._lacking):
            lacking += [""] * (len(self._hand(side)) - len(lacking))
        if prize := self.data["next_card"]:
            self._shown.add(face(prize))

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Reshuffle the opponent's unseen cards with the deck.

        Cards that were won face up stay, and nobody gets a suit that they failed to follow.
        """
        hand, deck = self._hand(1 - seat), self.data["deck"]
        hidden = [n for n, card in enumerate(hand) if face(card) not in self._shown]
        lacking = [self._lacking[1 - seat][n] for n in hidden]
        unseen.redeal([(hand, n) for n in hidden] + unseen.places(deck)[:-1], rng, lacking)

    def outlook(self) -> list[float] | None:
        """Estimate the rewards between tricks, from those won and those the cards may take."""
        data = self.data
        if data["current_trick"]:
            return None

        def worth(card: Card) -> float:
            height = float(card["power"] - 2) / 12
            return 0.8 + 0.6 * height**2 if card["suit"] == data["trump_suit"] else 0.9 * height**2

        scores = [data["tricks_won"][n] + sum(map(worth, self._hand(n))) for n in self.seats]
        return outlook_by_place(scores, 2 + (len(self._hand(0)) + len(data["deck"])) / 6)

    def _hand(self, seat: int) -> list[Card]:
        hand: list[Card] = self.data["players"][seat]["hand"]
        return hand

    def legal_moves(self) -> list[str]:
        return [
            f"[play {position}]"
            for position, card in enumerate(self.data["players"][self.to_move]["hand"], 1)
            if self.env._is_valid_play(self.to_move, card)
        ]

    def display(self, seat: int | None) -> d.Display:
        data = self.data
        prize = data["next_card"] if data["phase"] == "learning" else None
        return d.display(
            d.tracks(by_seat(data["tricks_won"]) | {"Trumps": data["trump_suit"]}, "Tricks"),
            d.cards([face(prize)], "The trick's winner takes") if prize else None,
            *trick_and_hand(data, seat),
        )
