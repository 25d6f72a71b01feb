from arena_games import display as d
from arena_games.rules.moving import FROM_THEN_TO, Moving
from arena_games.rules.rounds import by_seat
from arena_games.rules.squares import FROM_TO, TWO_NUMBERS


class Crusade(Moving):
    moves = {FROM_TO: "[{} {}]", TWO_NUMBERS: "[{} {}]"}

    def legal_moves(self) -> list[str]:
        return list(self.env._legal_moves_for_player(self.to_move))

    def display(self, seat: int | None) -> d.Display:
        turns = {"Turns played": (self.data["move_count"], self.env.MAX_MOVES)}
        return d.display(
            d.tracks(by_seat(self.data["score"]) | turns, "Points"),
            self.pieces(self.data["board"], "WB", ("White", "Black"), flipped=seat == 1),
            picks=FROM_THEN_TO,
        )
