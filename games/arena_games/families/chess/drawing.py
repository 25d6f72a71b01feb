from collections import defaultdict

from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.grids import Context, playable, sides
from arena_games.families.chess.pgn import PGN
from arena_games.steps import View

_PIECES = {
    "k": ("king", "♚"),
    "q": ("queen", "♛"),
    "r": ("rook", "♜"),
    "b": ("bishop", "♝"),
    "n": ("knight", "♞"),
    "p": ("pawn", "♟"),
}
_AS_TEXT = "\ufe0e"
"""The text variation selector. Without it, phones draw the pawn as an emoji with a fixed colour."""
_FILES = "abcdefgh"


def _arrange(view: View, viewer: Viewer) -> Context:
    targets: dict[str, set[str]] = defaultdict(set)
    promoting = set()
    for move in playable(view, viewer):
        origin, target, promotion = move[1:3], move[3:5], move[5:-1]
        targets[origin].add(target)
        if promotion:
            promoting.add(origin)
    reachable = {target for each in targets.values() for target in each}
    last = view["last_move"] or ""
    # The FEN still says whose king it is once the match is over and nobody is on turn.
    checked = {"w": "K", "b": "k"}[view["fen"].split()[1]] if view["check"] else None

    def square(row: int, col: int) -> Context:
        name, letter = f"{_FILES[col]}{8 - row}", view["board"][row][col]
        kind, glyph = _PIECES.get(letter.lower(), ("", ""))
        colour = "white" if letter.isupper() else "black"
        is_last, in_check = name in (last[:2], last[2:4]), letter == checked
        label = [
            name,
            kind and f"{colour} {kind}",
            is_last and "last move",
            in_check and "in check",
        ]
        return {
            "name": name,
            "label": ", ".join(part for part in label if part),
            "glyph": glyph and glyph + _AS_TEXT,
            "colour": colour,
            "last": is_last,
            "check": in_check,
            "targets": " ".join(sorted(targets.get(name, ()))),
            "promotes": name in promoting,
            "reachable": name in reachable,
        }

    order = range(7, -1, -1) if viewer.seat == 1 else range(8)
    promotions = [(letter, _PIECES[letter][0], _PIECES[letter][1] + _AS_TEXT) for letter in "qrbn"]
    return {
        "rows": [[square(row, col) for col in order] for row in order],
        "sides": sides(view, viewer, 2, piece=["white", "black"]),
        "promotions": promotions if promoting else [],
    }


DRAWING = Drawing(needs="board", arrange=_arrange, rules_versions=(1, 2), download=PGN)
