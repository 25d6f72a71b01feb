from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat, own_choice, past_rounds, round_of


class RockPaperScissors(Rules):
    moves = {r"r|rock": "[rock]", r"p|paper": "[paper]", r"s|scissors?": "[scissors]"}

    def legal_moves(self) -> list[str]:
        return list(self.moves.values())

    def display(self, seat: int | None) -> d.Display:
        data = self.data
        return d.display(
            d.tracks(round_of(data["round"], self.env.num_rounds) | by_seat(data["points"])),
            past_rounds(data["history"], self.seats),
            own_choice(data["moves"], seat),
        )
