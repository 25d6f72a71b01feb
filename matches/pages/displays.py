"""A stored display as HTML, and the reply that its controls stand for."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from django.template.loader import render_to_string

from arena_games.display import PIECE_COLOURS, TONES, Display, Part, clicks_of, keyed_rows
from arena_games.drawings import Viewer
from arena_games.drawings.hands import spoken
from arena_games.steps import View
from matches.pages import speech_boxes

Context = dict[str, Any]
_CONTROLS = ("form", "talk")
_NO_BRACES = str.maketrans("{}", "()")


def render(view: View, viewer: Viewer, turn: int | None) -> str:
    shown = view["display"]
    listed = (view.get("legal") or ()) if turn else ()
    moves = {move: keys for move in listed if (keys := clicks_of(shown, move))}
    # A key that starts a move maps to that move if one click makes it, and otherwise to nothing.
    starts: dict[str, str] = {}
    for move, keys in moves.items():
        for first in keys if shown.get("any_order") else keys[:1]:
            starts[first] = "" if len(keys) > 1 or first in starts else move
    forms = _forms(view) if turn else []
    fills = any("cells" in form for form in forms)
    used = dict.fromkeys(key for keys in moves.values() for key in keys)
    drawn = Counter[str]()

    def control(key: str) -> Context | None:
        """Return the context of the control for a key, or None if the key is not clickable.

        Several items may have one key, as the same letter has in two words, so each gets its own
        id.
        """
        if not (key in used or (key and fills)):
            return None
        drawn[key] += 1
        found = {"key": key, "id": key if drawn[key] == 1 else f"{key}~{drawn[key]}"}
        if fills:
            return found | {"starts": True, "fills": True}
        return found | {"starts": key in starts, "move": starts.get(key, "")}

    parts = [_arranged(part, control) for part in _position(shown)]
    context = {
        "viewer": viewer,
        "turn": turn,
        "parts": parts + _secrets(shown, viewer),
        "buttons": [control(key) for key in used if key not in drawn],
        "steps": json.dumps(moves) if any(len(keys) > 1 for keys in moves.values()) else "",
        "clickable": bool(moves),
        "speech": speech_boxes.on_turn(view) if turn else None,
        "any_order": shown.get("any_order"),
        "forms": forms,
    }
    return render_to_string("display/display.html", context)


def compose(view: View, fields: Mapping[str, str]) -> str | None:
    """Return the reply that the posted fields stand for, or None if they fit no control here."""
    if "move" in fields:
        return spoken(fields, fields["move"])
    if fields.get("form") == "speech" and (box := speech_boxes.on_turn(view)):
        speech = spoken(fields)
        return box.action.format(speech.translate(_NO_BRACES) if "{{" in box.action else speech)
    forms = {str(number): form for number, form in enumerate(_forms(view))}
    if (form := forms.get(fields.get("form", ""))) is None:
        return None
    labels = [field["label"] for field in form.get("fields", ())]
    values = [fields.get(f"field-{number}", "").strip() for number in range(len(labels))]
    if "each" in form:
        filled = [(label, value) for label, value in zip(labels, values, strict=True) if value]
        values = ["".join(form["each"].format(label=label, value=value) for label, value in filled)]
    return spoken(fields, form["action"].format(*values))


def _position(shown: Display) -> list[Part]:
    return [part for part in shown.get("parts", ()) if part["kind"] not in _CONTROLS]


def _forms(view: View) -> list[Part]:
    return [part for part in view["display"].get("parts", ()) if part["kind"] == "form"]


def _secrets(public: Display, viewer: Viewer) -> list[Context]:
    """Return the parts that each seat saw and a spectator did not, if the viewer may see them."""
    return [
        _arranged(part, lambda _: None) | {"owner": viewer.name(seat)}
        for seat, view in enumerate(viewer.every_view)
        for part in _position(view["display"])
        if part not in public["parts"]
    ]


def _arranged(part: Part, control: Callable[[str], Context | None]) -> Context:
    context = part | {"template": f"display/{part['kind']}.html"}
    if part["kind"] not in ("grid", "cards", "words", "piles", "keyboard"):
        return context
    height, width = part.get("boxes", (0, 0))
    rows: list[list[Context]] = [
        [
            _item(item)
            | {
                "control": control(item.get("key", "")),
                "box_top": height and row and row % height == 0,
                "box_left": width and col and col % width == 0,
            }
            for col, item in enumerate(items)
        ]
        for row, items in enumerate(keyed_rows(part))
    ]
    beside = [*(part.get("row_labels") or part.get("notes", [])), *[""] * len(rows)]
    return context | {
        "lines": list(zip(rows, beside, strict=False)),
        "columns": max(map(len, rows), default=0),
        "long_labels": any(len(label) > 2 for label in part.get("row_labels", ())),
        "sides": _sides(part, rows) if part["kind"] == "grid" else [],
        "colours": {
            seat: side.lower()
            for seat, side in enumerate(part.get("sides", ()))
            if side.lower() in PIECE_COLOURS
        },
    }


def _sides(grid: Part, rows: list[list[Context]]) -> list[tuple[int, str]]:
    """Return the seats to explain under a board, each with the rules' name for its pieces.

    Where the rules have no names, it is the seats whose pieces have no letter or number.
    """
    if "sides" in grid:
        return list(enumerate(grid["sides"]))
    tones = {tone for row in rows for item in row if not item["text"] for tone in item["tones"]}
    seats = sorted(int(tone.removeprefix("seat")) for tone in tones if tone.startswith("seat"))
    return [(seat, "") for seat in seats] if len(seats) > 1 else []


def _item(item: Mapping[str, str]) -> Context:
    text, tones = item["text"], item.get("tone", "").split()
    said = item.get("name") or " ".join(filter(None, [*(TONES[tone] for tone in tones), text]))
    described = [item.get("place"), item.get("label"), said or "empty", item.get("note")]
    return {
        "text": text,
        "label": item.get("label"),
        "note": item.get("note"),
        "description": ", ".join(filter(None, described)),
        "tones": [*tones, *["suit"] * text.endswith(("♥", "♦"))],
        "under": range(int(item.get("height", 1)) - 1),
        "length": min(len(text), 4),
    }
