from arena_games.rules.base import Rules
from arena_games.rules.tricks import PLAY_A_POSITION


class GermanWhist(Rules):
    moves = PLAY_A_POSITION

    def legal_moves(self) -> list[str]:
        return [
            f"[play {position}]"
            for position, card in enumerate(self.data["players"][self.to_move]["hand"], 1)
            if self.env._is_valid_play(self.to_move, card)
        ]
