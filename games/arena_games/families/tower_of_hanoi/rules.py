from itertools import permutations

from arena_games.rules.puzzle import Puzzle, parts


class TowerOfHanoi(Puzzle):
    moves = {r"([a-z])(?: ?, ?| to | ?->? ?| )([a-z])": "[{} {}]", r"([abc])([abc])": "[{} {}]"}
    addendum = "Each tower is listed from the bottom up. You have {limit} moves."
    limited = True

    def spell(self, text: str) -> str | None:
        action = super().spell(text)
        return action and action.upper()

    def objection(self, action: str) -> str | None:
        two_towers = len(set(parts(action)) & set(self.data["towers"])) == 2
        return None if two_towers else "Name two different towers out of A, B and C."

    def legal_moves(self) -> list[str]:
        towers = self.data["towers"]
        return [
            f"[{source} {target}]"
            for source, target in permutations(towers, 2)
            if towers[source] and (not towers[target] or towers[source][-1] < towers[target][-1])
        ]
