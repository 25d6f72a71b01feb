"""Reading names, numbers and truth values out of cells."""

import math
import re
import unicodedata
from collections.abc import Mapping

from leaderboard.files.saved_table import BadFile, heading_key, quote

TIES = ("tie", "tied", "draw", "drawn", "tiebothbad", "bothbad")
_TRUTHS = {"true": 1, "t": 1, "yes": 1, "1": 1, "false": 0, "f": 0, "no": 0, "0": 0}
OUTCOMES = {
    **dict.fromkeys(("win", "won", "w", "true", "yes"), 1.0),
    **dict.fromkeys(("loss", "lose", "lost", "l", "false", "no"), 0.0),
    **dict.fromkeys((*TIES, "d", "½", "1/2"), 0.5),
}
"""What a player scores by each word for its own result."""
_EMPTY = ("", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "–", "—")  # noqa: RUF001
_DECIMAL_MARKS = {"point": (".", ","), "comma": (",", ".")}
_NUMBERS = {
    name: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:e[+-]?\d+)?"  # noqa: RUF001
    )
    for name, (mark, thousands) in _DECIMAL_MARKS.items()
}


class WrongColumn(BadFile):
    """No cell of a column holds what its heading suggested, so another column may."""


class Numbering(dict[str, int]):
    """Numbers each text as it first appears."""

    def __init__(self, what: str, limit: float = math.inf) -> None:
        self.what, self.limit = what, limit

    def __missing__(self, text: str) -> int:
        if len(self) >= self.limit:
            raise ValueError(f"more than {self.limit} {self.what}")
        self[text] = len(self)
        return self[text]


def tidied(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.replace("\xa0", " ").rstrip("\0").strip())


def text(cell: str, column: str) -> str:
    if found := tidied(cell):
        return found
    raise ValueError(f"{column} is empty")


def unescaped(cell: str) -> str:
    """Return the text without the apostrophe that keeps a spreadsheet from running a formula."""
    return re.sub(r"^'(?=[=+\-@'])", "", cell)


def is_empty(cell: str) -> bool:
    """Return whether a cell for a result is blank, or has a program's word for no value."""
    return heading_key(cell) in _EMPTY


def whole(cell: str, column: str) -> int:
    if found := re.fullmatch(r"'?([+-]?\d{1,9})([.,]0{1,2})?", cell.strip()):
        return int(found[1])
    raise ValueError(f"{column} is {quote(cell)}, not a whole number")


def truth(cell: str, column: str) -> int:
    if (found := _TRUTHS.get(cell.strip().casefold().removesuffix(".0"))) is None:
        raise ValueError(f"{column} is {quote(cell)}, not true or false")
    return found


def number(cell: str, decimal: str) -> float | None:
    """Return a cell's number, with `point` or `comma` for the decimal mark, or else None."""
    written = unicodedata.normalize("NFKC", cell.replace("½", f"{_DECIMAL_MARKS[decimal][0]}5"))
    written = written.strip().lower().removeprefix("'").replace("\N{MINUS SIGN}", "-")
    written = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", written)  # As accountants write a loss.
    written = re.sub(r"(?<=\d)(st|nd|rd|th)$", "", written)
    if not (_NUMBERS[decimal].fullmatch(written) and re.match(r"[^e]*\d", written)):
        return None
    mark, thousands = _DECIMAL_MARKS[decimal]
    value = float(re.sub(f"[{thousands} '’]", "", written).replace(mark, "."))  # noqa: RUF001
    return value if math.isfinite(value) else None


def numbers(
    places: Mapping[str, tuple[int, str]],
    decimal: str | None,
    prefers_points: bool,
    words: Mapping[str, float] = {},
) -> dict[str, float]:
    """Parse the distinct cells of some columns as numbers, all with the same decimal mark.

    `places` has each cell's first line and its heading. An empty cell is NaN.
    """
    known = {cell: math.nan for cell in places if is_empty(cell)}
    known |= {cell: words[key] for cell in places if (key := heading_key(cell)) in words}
    rest = [cell for cell in places if cell not in known]
    readings = [
        {cell: value for cell in rest if (value := number(cell, mark)) is not None}
        for mark in ([decimal] if decimal else _DECIMAL_MARKS)
    ]
    best = max(readings, key=len)
    for cell in rest:
        if cell not in best:
            line, column = places[cell]
            fault = BadFile if best or any(not is_empty(each) for each in known) else WrongColumn
            raise fault(f"line {line}: {column} is {quote(cell)}, not a number")
    other = readings[-1]
    if not prefers_points and len(other) == len(best) and _order(best) != _order(other):
        cell = next(cell for cell in rest if best[cell] != other[cell])
        raise BadFile(
            f"line {places[cell][0]}: {quote(cell)} could be {best[cell]:g} or {other[cell]:g}; "
            "give --decimal point or --decimal comma"
        )
    return known | best


def _order(values: dict[str, float]) -> list[str]:
    return sorted(values, key=values.__getitem__)
