import re

from arena_games import display as d
from arena_games.families.tak.position import FILES, MOST_MOVES, Position, owner
from arena_games.rules.own import OwnRules, require
from arena_games.rules.places import rewards_by_place
from arena_games.steps import View

_WAYS = {r"\+": "↑ Up", "-": "↓ Down", ">": "→ Right", "<": "← Left"}
_PICKS = {
    r"\[(\w\d)\]": ["{0}", "Flat stone"],
    r"\[S(\w\d)\]": ["{0}", "Wall"],
    r"\[C(\w\d)\]": ["{0}", "Capstone"],
} | {
    pattern: ["{1}", label, *more]
    for way, label in _WAYS.items()
    for pattern, more in (
        (rf"\[(\d)(\w\d){way}\d\]", ["Move {0}"]),
        (rf"\[(\d)(\w\d){way}(\d+)\]", ["Spread {0}", "Drop {2}"]),
    )
}
_KINDS = {"S": ("▮", "wall"), "C": ("▲", "capstone")}


class Tak(OwnRules):
    def deal(self) -> None:
        size, stones, capstones = (
            self.game.options[n] for n in ("board_size", "stones", "capstones")
        )
        self.position = Position(size, ("",) * size**2, (stones, stones), (capstones, capstones))

    def prompt(self, seat: int) -> str:
        size = self.position.size
        capstone = (
            " A capstone, placed as in [Ca1], counts in a road and cannot be covered. Moving alone "
            "onto a wall, as the last step of a move, it flattens that wall."
        )
        return (
            f"You are Player {seat} in Tak, on a {size} by {size} board. Win by joining two "
            "opposite edges with a road: squares that touch along a side, and whose top pieces "
            "are your flat stones or capstones.\n"
            "On your turn, place a piece on an empty square or move a stack that you are on top "
            "of. Your first move must place one flat stone, and it is your opponent's.\n"
            "[a1] places a flat stone. [Sa1] places a wall, which cannot be covered and is no part "
            f"of a road.{capstone * bool(self.position.capstones[0])}\n"
            f"To move, lift up to {size} pieces and go in a straight line, dropping at least one "
            "from the bottom on each square. [3a1>21] lifts three from a1, goes right, and drops "
            "two and then one. The directions are > right, < left, + up and - down.\n"
            f"If the board is full, a player has no pieces left or {MOST_MOVES} moves have been "
            "made, whoever has more flat stones on top wins.\n"
            "The board shows each stack's owners from the bottom up, and then S for a wall or C "
            "for a capstone on top."
        )

    def spell(self, text: str) -> str | None:
        text = text.lower().replace(" ", "")
        if placed := re.fullmatch(r"([fsc]?)([a-h]\d)", text, re.ASCII):
            return f"[{placed[1].strip('f').upper()}{placed[2]}]"
        if moved := re.fullmatch(r"(\d?)([a-h]\d[-+<>])(\d{0,8})\*?", text, re.ASCII):
            count = moved[1] or "1"
            return f"[{count}{moved[2]}{moved[3] or count}]"
        return None

    def legal_moves(self) -> list[str]:
        return [f"[{move}]" for move in self.position.moves()]

    def play(self, seat: int, action: str) -> None:
        opening = "Your first move must place a flat stone on an empty square."
        why = opening if self.position.ply < 2 else "That move cannot be made in this position."
        require(action[1:-1] in self.position.moves(), why)
        self.echo(action)
        position = self.position = self.position.after(action[1:-1])
        self.pass_to(position.mover)
        if (winner := position.road_winner()) is not None:
            self.finish(
                [1 if each == winner else -1 for each in self.seats],
                f"Player {winner} built a road.",
            )
        elif position.is_played_out() or position.ply >= MOST_MOVES:
            flats = [position.flats(each) for each in self.seats]
            counted = "Flat stones were counted: {} for Player 0 and {} for Player 1.".format(
                *flats
            )
            self.finish(rewards_by_place(flats), counted)

    def board(self, seat: int) -> str:
        position = self.position
        width = max(2, *map(len, position.stacks))
        lines = [
            f"{rank}  {' '.join((position.stacks[cell] or '.').ljust(width) for cell in cells)}"
            for rank, cells in self._ranks()
        ]
        files = " ".join(file.ljust(width) for file in FILES[: position.size])
        left = (
            f"Player {n} has {position.stones[n]} stones and {position.capstones[n]} capstones "
            "left."
            for n in self.seats
        )
        return "\n".join(line.rstrip() for line in (*lines, f"   {files}", *left))

    def view(self, seat: int | None) -> View:
        return {
            name: [*v] if isinstance(v, tuple) else v for name, v in vars(self.position).items()
        }

    def display(self, seat: int | None) -> d.Display:
        position = self.position
        rows = [[_piece(position.stacks[cell]) for cell in cells] for _, cells in self._ranks()]
        held = {"Stones left": position.stones, "Capstones left": position.capstones}
        return d.display(
            d.grid(
                rows,
                key="{col}{row}",
                row_labels=range(position.size, 0, -1),
                col_labels=FILES[: position.size],
                sides="01",
            ),
            d.scores(held | {"Flats on top": tuple(map(position.flats, self.seats))}),
            d.note("Small print lists a stack's owners, 0 or 1, from the bottom."),
            picks=_PICKS,
        )

    def _ranks(self) -> list[tuple[int, range]]:
        size = self.position.size
        return [(n, range((n - 1) * size, n * size)) for n in range(size, 0, -1)]


def _piece(stack: str) -> d.Item:
    if not stack:
        return ""
    (text, kind), pieces = _KINDS.get(stack[-1], ("", "flat stone")), stack.rstrip("SC")
    name = f"{kind}, on a stack of {len(pieces)}"
    return d.item(text, f"seat{owner(stack)}", note=pieces * (len(pieces) > 1), name=name)
