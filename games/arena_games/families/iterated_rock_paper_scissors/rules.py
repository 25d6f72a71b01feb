from arena_games.rules.base import Rules


class RockPaperScissors(Rules):
    moves = {r"r|rock": "[rock]", r"p|paper": "[paper]", r"s|scissors?": "[scissors]"}

    def legal_moves(self) -> list[str]:
        return list(self.moves.values())
