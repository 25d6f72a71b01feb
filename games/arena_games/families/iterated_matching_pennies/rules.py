from arena_games.rules.base import Rules


class MatchingPennies(Rules):
    moves = {r"h|heads?": "[heads]", r"t|tails?": "[tails]"}

    def legal_moves(self) -> list[str]:
        return list(self.moves.values())

    def roles(self) -> list[str]:
        return ["Matcher", "Mismatcher"]
