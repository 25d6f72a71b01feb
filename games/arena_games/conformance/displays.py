"""Whether a display is well formed, and lets its seat make every move."""

import json
from collections import defaultdict
from collections.abc import Sequence

from arena_games.display import TONES, Display, clicks_of, keyed_rows

MOST_BUTTONS = 30
"""At one step of a move. More than this needs a form, or a move in more steps."""
MOST_COLUMNS = 30


def fault(shown: Display, legal: Sequence[str] | None, *, talks: bool) -> str:
    """The first thing that is wrong, or nothing. `legal` is empty off turn."""
    if json.loads(json.dumps(shown)) != shown:
        return "Its display is not plain JSON."
    parts = shown.get("parts", [])
    rows = [row for part in parts for row in keyed_rows(part)]
    items = [item for row in rows for item in row]
    if unknown := {tone for item in items for tone in item.get("tone", "").split()} - set(TONES):
        return f"{sorted(unknown)} are not among the TONES."
    if any(len(part["rows"][0]) > MOST_COLUMNS for part in parts if part["kind"] == "grid"):
        return f"A grid may have {MOST_COLUMNS} columns."
    has_form = any(part["kind"] == "form" for part in parts)
    if legal is None and not (has_form or talks):
        return "Its moves are not listed, and its display has no form."
    on_board = {item.get("key") for item in items}
    moves: dict[tuple[str, ...], str] = {}
    buttons: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for move in legal or ():
        if not (keys := tuple(clicks_of(shown, move))):
            if not has_form:
                return f"{move} has no clicks and no form."
        elif moves.setdefault(keys, move) != move:
            return f"{move} takes the same clicks as {moves[keys]}."
        for done, key in enumerate(keys):
            buttons[keys[:done]] |= {key} - on_board
    if any(len(at_once) > MOST_BUTTONS for at_once in buttons.values()):
        return f"It shows over {MOST_BUTTONS} buttons at once. Use `picks` or a form."
    return ""
