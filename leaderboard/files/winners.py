"""Reading a column that says who won each duel.

`a` may be a side or a player, and 1 may be a score or a side's number. So every way to read the
column is tried on the whole file, and it is refused if two that work give different results.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from leaderboard.files import cells
from leaderboard.files.layouts import NOUNS, Layout
from leaderboard.files.saved_table import BadFile, heading_key, quote

UNPLAYED = -1.0
"""Stands for the first player's score in a duel that has no result."""

WAYS = {
    "name": "a player's name",
    "side": "a side",
    "initial": "a side's initial",
    "score": "the first player's score",
    "sign": "1 for the first player, -1 for the second and 0 for a tie",
    "number": "1 for the first player and 2 for the second",
    "index": "0 for the first player and 1 for the second",
}
_CODES: dict[str, dict[float | str, float]] = {
    "score": {1: 1, 0: 0, 0.5: 0.5, **cells.OUTCOMES},  # type: ignore[dict-item]
    "sign": {1: 1, -1: 0, 0: 0.5},
    "number": {1: 1, 2: 0, 0: 0.5, "x": 0.5},
    "index": {0: 1, 1: 0, -1: 0.5, 2: 0.5},
}
_POINTS = r"-?(?:\d+(?:[.,]\d+)?½?|½)"
_SCORE_LINE = re.compile(rf"({_POINTS})f?[-:]({_POINTS})f?(?:\(.*\))?")
_MARKS = {"+-": 1.0, "+--": 1.0, "+/-": 1.0, "+:-": 1.0, "-+": 0.0, "--+": 0.0, "-/+": 0.0}
_MARKS |= {"-:+": 0.0, "=": 0.5, "=-=": 0.5, "*": UNPLAYED}


class Case(NamedTuple):
    """A winner's cell, and the first player's score if the cell names either player."""

    cell: str
    by_name: float | None


Reading = Callable[[Case], float | None]


def by_name(winner: str, first: str, second: str) -> float | None:
    if winner not in (first, second):
        winner, first, second = winner.casefold(), first.casefold(), second.casefold()
        if first == second:
            return None
    return 1.0 if winner == first else 0.0 if winner == second else None


@dataclass
class WinnerColumn:
    layout: Layout
    way: str | None
    empty: str | None
    scores: str | None

    def read(self, lines: Mapping[Case, int], notes: list[str]) -> dict[Case, float]:
        """Return the first player's score in each case. `lines` has where each first occurs."""
        plain = {case: score for case in lines if (score := self._plain(case)) is not None}
        rest = [case for case in lines if case not in plain]
        readings = {
            way: {case: score for case in rest if (score := reading(case)) is not None}
            for way, reading in self._readings().items()
            if self.way in (None, way)
        }
        whole = {way: each for way, each in readings.items() if len(each) == len(rest)}
        if not whole:
            return plain | self._mixed(rest, readings, lines, bool(plain))
        has_numbers = any(cells.number(case.cell, "point") is not None for case in rest)
        if "name" in whole and not has_numbers:  # A player may be called X or W.
            whole = {way: each for way, each in whole.items() if way not in _CODES}
        # Numbers such as 1 and 2 are not read in a way that leaves one side without a win.
        if any(way in _CODES and _both_win(each) for way, each in whole.items()):
            whole = {w: each for w, each in whole.items() if w not in _CODES or _both_win(each)}
        (way, scores), *others = whole.items()
        for case in rest:
            if rivals := [other for other, each in others if each[case] != scores[case]]:
                raise self._ambiguous(case, lines[case], [way, *rivals])
        if way in _CODES and not self.way and has_numbers:
            notes.append(f"{self._heading} was read as {WAYS[way]}; see --winner-is")
        return plain | scores

    def _mixed(
        self,
        rest: list[Case],
        readings: dict[str, dict[Case, float]],
        lines: Mapping[Case, int],
        any_read: bool,
    ) -> dict[Case, float]:
        """Read a column in which some rows name a player and others a side."""
        ways: list[str] = [way for way in ("name", "side") if way in readings]
        scores = {case: score for way in ways for case, score in readings[way].items()}
        furthest = max(scores, *readings.values(), key=len)
        for case in rest:
            if case not in furthest:
                fault = BadFile if furthest or any_read else cells.WrongColumn
                raise fault(f"line {lines[case]}: {self._heading} {self._why_not(case)}")
            if len({readings[way].get(case) for way in ways} - {None}) > 1:
                raise self._ambiguous(case, lines[case], ways)
        return scores

    def _why_not(self, case: Case) -> str:
        if cells.is_empty(case.cell):
            return "is empty; give --empty tie or --empty skip"
        sides = f"{self.layout.roles['first']}, {self.layout.roles['second']}"
        wanted = WAYS[self.way] if self.way else f"{sides}, a player, a score such as 1-0, or tie"
        return f"is {quote(case.cell)}, not {wanted}"

    def _ambiguous(self, case: Case, line: int, ways: list[str]) -> BadFile:
        choices = ", or ".join(f"--winner-is {way} if it is {WAYS[way]}" for way in ways)
        return BadFile(
            f"line {line}: {self._heading} is {quote(case.cell)}, which could mean either side; "
            f"give {choices}"
        )

    def _plain(self, case: Case) -> float | None:
        """Return the score of a cell that has only one reading, such as `tie` or `1-0`, or None."""
        if case.by_name is not None:
            return None
        written = re.sub(r"[\u2010-\u2015\u2212]", "-", "".join(case.cell.lower().split()))
        written = written.removeprefix("'").replace("1/2", "½")
        if written in _MARKS:
            return _MARKS[written]
        if cells.is_empty(case.cell):
            unplayed = UNPLAYED if self._heading.casefold().startswith(("score", "ftr")) else None
            return {"tie": 0.5, "skip": UNPLAYED}.get(self.empty or "", unplayed)
        if heading_key(case.cell) in cells.TIES:
            return 0.5
        if not (found := _SCORE_LINE.fullmatch(written)):
            return None
        one, other = (float(each.replace(",", ".").replace("½", ".5")) for each in found.groups())
        if one == other == 0 and self._is_chess:
            return UNPLAYED  # Both players forfeited.
        return 0.5 if one == other else float((one > other) != (self.scores == "lower"))

    def _readings(self) -> dict[str, Reading]:
        sides = dict.fromkeys(cells.TIES, 0.5) | {"a": 1.0, "b": 0.0, "modela": 1.0, "modelb": 0.0}
        for role, side, score in zip(
            ("first", "second"), self.layout.sides, (1.0, 0.0), strict=True
        ):
            words = [self.layout.roles[role], *(noun + side for noun in NOUNS)]
            sides |= dict.fromkeys(map(heading_key, words + [side] * side.isalpha()), score)
        readings: dict[str, Reading] = {
            "name": lambda case: case.by_name,
            "side": lambda case: sides.get(re.sub("(wins?|won)$", "", heading_key(case.cell))),
        }
        if self._is_chess or {"home", "away"} == set(self.layout.sides):
            initials = {self.layout.sides[0][0]: 1.0, self.layout.sides[1][0]: 0.0, "d": 0.5}
            # Go's results are written as B+R or W+6.5.
            readings["initial"] = lambda case: initials.get(heading_key(case.cell).split("+")[0])
        return readings | {way: _by_code(code) for way, code in _CODES.items()}

    @property
    def _is_chess(self) -> bool:
        return {"white", "black"} == set(self.layout.sides)

    @property
    def _heading(self) -> str:
        return self.layout.roles["winner"]


def _by_code(code: dict[float | str, float]) -> Reading:
    def reading(case: Case) -> float | None:
        value = cells.number(case.cell.replace(",", "."), "point")
        return code.get(heading_key(case.cell) if value is None or math.isnan(value) else value)

    return reading


def _both_win(scores: dict[Case, float]) -> bool:
    return {0, 1} <= set(scores.values())
