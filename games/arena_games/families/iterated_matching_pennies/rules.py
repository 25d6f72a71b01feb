from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat, own_choice, past_rounds, round_of


class MatchingPennies(Rules):
    moves = {r"h|heads?": "[heads]", r"t|tails?": "[tails]"}

    def legal_moves(self) -> list[str]:
        return list(self.moves.values())

    def roles(self) -> list[str]:
        return ["Matcher", "Mismatcher"]

    def display(self, seat: int | None) -> d.Display:
        data = self.data
        return d.display(
            d.tracks(round_of(data["round"], self.env.num_rounds) | by_seat(data["points"])),
            d.note("Player 0 scores when the coins match, and Player 1 when they differ."),
            past_rounds(data["history"], self.seats),
            own_choice(data["moves"], seat),
        )
