from arena_games.rules.base import Rules
from arena_games.rules.squares import FROM_TO, TWO_NUMBERS


class Crusade(Rules):
    moves = {FROM_TO: "[{} {}]", TWO_NUMBERS: "[{} {}]"}

    def legal_moves(self) -> list[str]:
        return list(self.env._legal_moves_for_player(self.to_move))
