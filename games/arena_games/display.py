"""Displays: a position described in a few kinds of part, which the site can draw for any game.

`Rules.display` returns one of these. It is plain JSON, stored with each move. In any of its texts,
the site puts the player's name in place of "Player 0".
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Display = dict[str, Any]
Part = dict[str, Any]
Item = str | dict[str, str]
"""One cell, card or letter. A string is an item with nothing but its text."""

TONES = {
    **{f"seat{seat}": f"Player {seat}'s" for seat in range(4)},
    "good": "right",
    "near": "nearly right",
    "bad": "bad",
    "dim": "out of play",
    "given": "given",
    "last": "last move",
    "hidden": "hidden",
    "wall": "blocked",
    "water": "water",
    "gap": "",
    "entry": "",
    "unknown": "",
    "dot": "dot",
    "line": "line",
    "wall-above": "a wall above this square and the next on its right",
    "wall-right": "a wall to the right of this square and the next above it",
    **{fill: fill for fill in ("outlined", "striped", "solid")},
    **{colour: colour for colour in ("red", "orange", "yellow", "green", "blue", "purple")},
}
"""The looks that an item can have, and a screen reader's words for each.

`seatN` is that seat's piece. Items with the tone `entry` show the letters of the form's field while
they are typed.
"""
PIECE_COLOURS = ("red", "blue", "white", "black", "navy")
"""The side names whose pieces are drawn in the colour of that name."""
_AXES = ("row", "column")
_IN_ROWS = ("grid", "words", "piles")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def display(
    *parts: Part | None, picks: Mapping[str, Sequence[str]] | None = None, any_order: bool = False
) -> Display:
    """Return a display of these parts, from top to bottom. A part that is None is left out.

    `picks` says how a listed move is clicked. For the first pattern that matches the whole move,
    each format is filled with its groups, and gives the key of one click. A click is on the item
    with that key, or else on a button that is labelled with it. With no formats, the move is made
    through a `form`. A move that matches no pattern takes one click, keyed by its bare text. With
    `any_order`, the order of a move's clicks does not matter.
    """
    listed = [[pattern, list(keys)] for pattern, keys in (picks or {}).items()]
    return _non_empty(parts=[part for part in parts if part], picks=listed, any_order=any_order)


def item(
    text: object = "",
    tone: str = "",
    *,
    key: str = "",
    label: object = "",
    note: str = "",
    name: str = "",
    height: int = 1,
) -> Item:
    """Return one cell, card or letter.

    `tone` is keys of TONES, with spaces between them. `note` is small print. `label` is the number
    or name by which moves call the item, and is shown in its corner. `name` is what a screen reader
    says, where the text and the tone do not say enough. `height` is how many pieces are drawn in a
    row, on a grid whose look is `points`.
    """
    more = _non_empty(tone=tone, key=key, label=str(label), note=note, name=name)
    more |= {"height": str(height)} if height > 1 else {}
    return {"text": str(text), **more} if more else str(text)


def grid(
    rows: Iterable[Iterable[Item]],
    title: str = "",
    *,
    key: str = "{row} {col}",
    row_labels: Iterable[object] = (),
    col_labels: Iterable[object] = (),
    boxes: Sequence[int] = (),
    look: str = "",
    sides: Iterable[str] = (),
) -> Part:
    """Return a board of cells in rows and columns.

    A cell's `key` is made of its `{row}` and `{col}` labels, or its `{number}` from 0. Without
    labels, rows and columns count from 0 and are not shown. A `{number}` is shown in its cell.
    `boxes` is the height and width of blocks to outline. `sides` is what the rules call each seat's
    pieces, such as one of PIECE_COLOURS.

    `look` may be `checkered`, `open` for no lines, `crossings` as in Go, `hexagons` as in Hex, or
    `points` for Backgammon's two rows. In a `lattice`, dots and the lines between them take turns,
    and only the dots' rows and columns have labels.
    """
    return _non_empty(
        kind="grid",
        title=title,
        rows=[list(row) for row in rows],
        key=key,
        row_labels=list(map(str, row_labels)),
        col_labels=list(map(str, col_labels)),
        boxes=list(boxes),
        look=look,
        sides=list(sides),
    )


def numbered_grid(rows: Iterable[Iterable[Item]], title: str = "", **options: Any) -> Part:
    """Return a `grid` whose rows and columns are labelled from 0, as its moves name them."""
    listed = [list(row) for row in rows]
    height, width = len(listed), len(listed[0])
    return grid(listed, title, row_labels=range(height), col_labels=range(width), **options)


def cards(items: Iterable[Item], title: str = "", *, empty: str = "None") -> Part:
    """Return a hand, a pile or a row of tiles. A text that ends in ♥ or ♦ is drawn red."""
    return _non_empty(kind="cards", title=title, items=list(items), empty=empty)


def words(rows: Iterable[Iterable[Item]], title: str = "", *, notes: Iterable[str] = ()) -> Part:
    """Return rows of letters or pegs, each with an optional note beside it."""
    listed = [list(row) for row in rows]
    return _non_empty(kind="words", title=title, rows=listed, notes=list(notes))


def piles(named: Iterable[tuple[str, Iterable[Item]]], title: str = "") -> Part:
    """Return named piles side by side, each fanned downwards. The last card's key is the pile's."""
    names, rows = zip(*((name, list(pile)) for name, pile in named), strict=True)
    return _non_empty(kind="piles", title=title, rows=list(rows), notes=list(names))


def keyboard(tones: Mapping[str, str]) -> Part:
    """Return keys that type into the form's field. `tones` has what is known of some letters."""
    return {"kind": "keyboard", "tones": dict(tones)}


def tracks(values: Mapping[str, object], title: str = "") -> Part:
    """Return labelled figures. A pair of numbers is drawn as progress, such as "Round 2 of 5"."""
    listed = [
        [label, *value] if isinstance(value, tuple) else [label, str(value)]
        for label, value in values.items()
    ]
    return _non_empty(kind="tracks", title=title, values=listed)


def table(head: Iterable[str], rows: Iterable[Iterable[object]], title: str = "") -> Part | None:
    """Return a table, such as of scores, holdings or past rounds, or None if there are no rows.

    Each row's first entry is its heading.
    """
    listed = [[str(entry) for entry in row] for row in rows]
    return _non_empty(kind="table", title=title, head=list(head), rows=listed) if listed else None


def scores(columns: Mapping[str, Sequence[object]], title: str = "") -> Part | None:
    """Return a table with a row for each seat. Each column has an entry for every seat."""
    rows = enumerate(zip(*columns.values(), strict=True))
    return table(["", *columns], ([f"Player {seat}", *row] for seat, row in rows), title)


def note(text: str, title: str = "") -> Part:
    """Return a line of text, such as a clue, a standing offer or what has just happened."""
    return _non_empty(kind="note", title=title, text=text)


def talk(
    action: str = "{}",
    label: str = "What you say",
    *,
    longest: int | None = None,
    alone: bool = False,
) -> Part:
    """Return a part that sets up the box for speech.

    Every turn with talk has a box, so add this only to change it. `longest` is the game's own limit
    in characters, and with 0 there is no box. The speech is sent with the turn's move, unless it
    goes `alone`, as a question to a host does.
    """
    limit = {} if longest is None else {"longest": longest}
    return _non_empty(kind="talk", action=action, label=label, alone=alone) | limit


def form(
    button: str, action: str, *fields: Part, each: str = "", cells: int = 0, confirm: str = ""
) -> Part:
    """Return a form for an offer, a bid or a word to type. Only the seat on turn is shown it.

    `action` is a format with a `{}` for each field. Or, for fields that may be left empty, `each`
    is a format of a filled field's `{label}` and `{value}`, and `action` has one `{}` for them all.
    The first fields may be the row and column of some `cells`. A click on the grid fills them in.
    For a form that gives up, `confirm` is the label of a second button that must be pressed too.
    """
    return _non_empty(
        kind="form",
        button=button,
        action=action,
        fields=list(fields),
        each=each,
        cells=cells,
        confirm=confirm,
    )


def number_field(label: str, low: float, high: float | None = None, step: float = 1) -> Part:
    return {"type": "number", "label": label, "min": low, "max": high, "step": step}


def cell_fields(first: int, last: int, which: str = "") -> list[Part]:
    return [number_field(f"{which} {axis}".strip().capitalize(), first, last) for axis in _AXES]


def text_field(label: str, longest: int = 40) -> Part:
    return {"type": "text", "label": label, "longest": longest}


def choice_field(label: str, choices: Mapping[str, str]) -> Part:
    """Return a form's field for picking one value. `choices` maps each value to its label."""
    return {"type": "choice", "label": label, "choices": [list(pair) for pair in choices.items()]}


def clicks_of(shown: Display, move: str) -> list[str]:
    """Return the keys to click for a listed move, in order, or [] if a form makes the move."""
    for pattern, formats in shown.get("picks", ()):
        if match := re.fullmatch(pattern, move):
            return [each.format(*match.groups("")) for each in formats]
    return [" ".join(move.replace("[", " ").replace("]", " ").split())]


def keyed_rows(part: Part) -> list[list[dict[str, str]]]:
    """Return a part's items as rows of dicts. A grid's cells also get their `key` and `place`."""
    rows = [
        [{"text": each} if isinstance(each, str) else dict(each) for each in row]
        for row in _rows_of(part)
    ]
    key = part.get("key", "")
    for row, cells in enumerate(rows if part["kind"] == "grid" else ()):
        for col, cell in enumerate(cells):
            labels = {
                "row": part["row_labels"][row] if "row_labels" in part else row,
                "col": part["col_labels"][col] if "col_labels" in part else col,
            }
            number = row * len(cells) + col
            cell.setdefault("key", key.format(number=number, **labels))
            if "{number}" in key:
                cell.setdefault("label", str(number))
            if part.get("look") != "points" and "" not in labels.values():
                cell["place"] = "Row {row}, column {col}".format(**labels)
    return rows


def _rows_of(part: Part) -> list[list[Item]]:
    if part["kind"] == "keyboard":
        tones = part["tones"]
        return [[item(key.upper(), tones.get(key, "")) for key in row] for row in _KEYBOARD]
    return list(part.get("rows", [])) if part["kind"] in _IN_ROWS else [part.get("items", [])]


def _non_empty(**values: Any) -> dict[str, Any]:
    """Return the values that are not empty.

    A display is stored with every move, so size matters.
    """
    return {name: value for name, value in values.items() if value}
