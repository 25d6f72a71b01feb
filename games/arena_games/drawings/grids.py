"""What the drawings of games on a grid or with dice share."""

from dataclasses import dataclass
from typing import Any

from arena_games.drawings import Viewer
from arena_games.steps import View

Context = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    key: str
    name: str
    piece: str
    """The piece on the cell, as words for a screen reader and as classes for the stylesheet."""
    last: bool
    move: str
    """The action that a click sends, if this viewer may play here."""
    caption: str


def playable(view: View, viewer: Viewer) -> list[str]:
    return (view.get("legal") or []) if viewer.may_move else []


def sides(view: View, viewer: Viewer, count: int, **columns: Any) -> list[Context]:
    """Return the template context of each seat, with its entry from each of the columns."""
    return [
        {
            "seat": seat,
            "name": viewer.name(seat),
            "mine": seat == viewer.seat,
            "on_turn": seat == view.get("turn"),
            **{name: column[seat] for name, column in columns.items()},
        }
        for seat in range(count)
    ]


def grid(
    view: View, viewer: Viewer, pieces: list[str], *, name: str, move: str, caption: str = ""
) -> list[list[Cell]]:
    """Return the view's board as rows of cells.

    `name`, `move` and `caption` are formats that may use a cell's `row`, `col` and `number`.
    """
    legal, piece_of = set(playable(view, viewer)), dict(zip(view["marks"], pieces, strict=True))

    def cell(row: int, col: int, mark: str) -> Cell:
        place = {"row": row, "col": col, "number": row * len(view["board"][0]) + col}
        action = move.format(**place)
        return Cell(
            key=f"{row}-{col}",
            name=name.format(**place),
            piece=piece_of.get(mark, ""),
            last=view.get("last_move") == [row, col],
            move=action if action in legal else "",
            caption=caption.format(**place),
        )

    return [
        [cell(row, col, mark) for col, mark in enumerate(marks)]
        for row, marks in enumerate(view["board"])
    ]


def numbered_grid(view: View, viewer: Viewer) -> Context:
    pieces = [{"O": "nought", "X": "cross"}[mark] for mark in view["marks"]]
    rows = grid(view, viewer, pieces, name="Cell {number}", move="[{number}]", caption="{number}")
    return {"rows": rows, "sides": sides(view, viewer, 2, piece=pieces)}
