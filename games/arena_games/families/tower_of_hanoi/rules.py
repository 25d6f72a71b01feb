from itertools import permutations

from arena_games import display as d
from arena_games.rules.puzzle import Puzzle, parts

_COLOURS = ("purple", "red", "orange", "yellow", "green", "blue")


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

    def display(self, seat: int | None) -> d.Display:
        towers, disks = self.data["towers"], self.env.num_disks

        def place(stack: list[int], level: int) -> d.Item:
            if level >= len(stack):
                return d.item("│", name="empty")
            return d.item(
                stack[level], _COLOURS[stack[level] % len(_COLOURS)], name=f"disk {stack[level]}"
            )

        rows = [[place(stack, level) for stack in towers.values()] for level in range(disks)]
        return d.display(
            d.tracks(self.moves_used()),
            d.grid(rows[::-1], key="", col_labels=towers, look="open"),
            picks={r"\[(\w) (\w)\]": ["{0} to {1}"]},
        )
