"""Moves as players write them. Each player numbers the points from 24 down to its own 1."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise

BAR, OFF = 25, 0

Step = tuple[int, int]
"""One checker's step: the point that it leaves, and the point that it goes to."""

_POINT = r"(?:bar|off|\d{1,2})"
_PART = re.compile(rf"({_POINT}(?:/{_POINT})+)(?:\(([1-4])\))?", re.ASCII)
_NUMBERS = {"bar": BAR, "off": OFF}
_NAMES = {BAR: "bar", OFF: "off"}


def spelt(text: str) -> str | None:
    """Return a move in standard form, with no stars and one step a part, or None if it is no move.

    For example, 13/7*/5 and 8/5(2) each become two steps.
    """
    text = re.sub(r" ?(?:/|->|-| to ) ?", "/", text.lower().replace("*", ""))
    text = re.sub(r" ?(?:\(x?(\d)x?\)|x(\d))", r"(\1\2)", text)
    steps: list[str] = []
    for part in re.split(r"[ ,;]+(?:and )?", text):
        if not (found := _PART.fullmatch(part)):
            return None
        pairs = [f"{start}/{end}" for start, end in pairwise(found[1].split("/"))]
        steps += pairs * int(found[2] or 1)
    return f"[{' '.join(steps)}]" if len(steps) <= 4 else None


def steps_in(move: str) -> list[Step]:
    return [
        (_number(start), _number(end)) for start, end in re.findall(r"(\w+)/(\w+)", move, re.ASCII)
    ]


def written(steps: Iterable[Step], blots: Collection[int] = ()) -> str:
    """Return the steps, with a star on each that hits one of these lone checkers."""
    parts, standing = [], set(blots)
    for start, end in steps:
        parts.append(f"{_name(start)}/{_name(end)}{'*' * (end in standing)}")
        standing.discard(end)
    return " ".join(parts)


def _name(point: int) -> str:
    return _NAMES.get(point, str(point))


def effect(steps: Collection[Step]) -> tuple[Counter[int], Counter[int]]:
    """Return the points that lose checkers and those that gain them, whatever the route."""
    starts, ends = Counter(start for start, _ in steps), Counter(end for _, end in steps)
    return starts - ends, ends - starts


def _number(point: str) -> int:
    return _NUMBERS[point] if point in _NUMBERS else int(point)
