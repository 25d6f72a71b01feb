from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat
from arena_games.rules.tricks import PLAY_A_POSITION, face, trick_and_hand


class GermanWhist(Rules):
    moves = PLAY_A_POSITION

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
