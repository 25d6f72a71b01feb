from arena_games.rules.base import Rules


class Secretary(Rules):
    moves = {"accept": "[accept]", "continue|skip": "[continue]"}

    def legal_moves(self) -> list[str]:
        return ["[accept]", "[continue]"]
