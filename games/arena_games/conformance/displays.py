"""Checking that a display is well formed, and offers every move under its right name."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from arena_games.display import TONES, Display, Part, clicks_of, keyed_rows

MOST_BUTTONS = 30
"""The most buttons that one step of a move may show.

A game with more needs a form, or a move in more steps.
"""
MOST_COLUMNS = 30


def fault(shown: Display, legal: Sequence[str] | None, *, talks: bool) -> str:
    """Return the display's first fault, or "". `legal` is empty for a seat that is not on turn."""
    if json.loads(json.dumps(shown)) != shown:
        return "Its display is not plain JSON."
    parts = shown.get("parts", [])
    rows = [row for part in parts for row in keyed_rows(part)]
    items = [item for row in rows for item in row]
    if unknown := {tone for item in items for tone in item.get("tone", "").split()} - set(TONES):
        return f"{sorted(unknown)} are not among the TONES."
    if any(len(part["rows"][0]) > MOST_COLUMNS for part in parts if part["kind"] == "grid"):
        return f"A grid may have {MOST_COLUMNS} columns."
    if any(_skips(part.get(axis, ())) for part in parts for axis in ("row_labels", "col_labels")):
        return "A grid leaves out a row or a column between two that it shows."
    has_form = any(part["kind"] == "form" for part in parts)
    if legal is None and not (has_form or talks):
        return "Its moves are not listed, and its display has no form."
    on_board: dict[str, str] = defaultdict(str)
    for part in parts if legal else ():
        for key, written in _writing_by_key(part):
            on_board[key] += f" {written}"
    moves: dict[tuple[str, ...], str] = {}
    buttons: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for move in legal or ():
        if not (keys := tuple(clicks_of(shown, move))):
            if not has_form:
                return f"{move} has no clicks and no form."
        elif moves.setdefault(keys, move) != move:
            return f"{move} takes the same clicks as {moves[keys]}."
        for done, key in enumerate(keys):
            if key not in on_board:
                buttons[keys[:done]].add(key)
                if other := _numbers(key) - _numbers(move):
                    return f"The button {key!r} says {min(other)}, and makes {move}."
            elif unseen := (_numbers(key) & _numbers(move)) - _numbers(on_board[key]):
                return f"{move} names {min(unseen)}, which the board does not show. Label it."
    if any(len(at_once) > MOST_BUTTONS for at_once in buttons.values()):
        return f"It shows over {MOST_BUTTONS} buttons at once. Use `picks` or a form."
    return ""


@lru_cache(maxsize=10_000)
def _numbers(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\d+", text))


def _skips(labels: Sequence[str]) -> bool:
    numbers = [int(label) for label in labels if label.isdecimal()]
    return bool(numbers) and max(numbers) - min(numbers) >= len(labels)


def _writing_by_key(part: Part) -> Iterator[tuple[str, str]]:
    """Yield each item's key, and all that is written on it or at the head of its row or column."""
    beside, above = part.get("row_labels") or part.get("notes", []), part.get("col_labels", [])
    for row, items in enumerate(keyed_rows(part)):
        for col, item in enumerate(items):
            own = [item.get(name, "") for name in ("text", "label", "note")]
            yield item.get("key", ""), " ".join([*own, *_heads(beside, row), *_heads(above, col)])


def _heads(labels: Sequence[str], at: int) -> Sequence[str]:
    """Return the labels of a row or column.

    One between two dots of a lattice has both of theirs.
    """
    is_between = 0 < at < len(labels) - 1 and not labels[at]
    return labels[at - 1 : at + 2] if is_between else labels[at : at + 1]
