"""A stored display as HTML, and the reply that its controls stand for."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from django.template.loader import render_to_string

from arena_games.display import TONES, Display, Part, clicks_of, keyed_rows, talk
from arena_games.drawings import Viewer
from arena_games.drawings.hands import spoken
from arena_games.steps import View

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
    buttons = dict.fromkeys(key for keys in moves.values() for key in keys)

    def control(key: str) -> Context | None:
        if key and fills:
            return {"key": key, "starts": True, "fills": True}
        if key not in buttons:
            return None
        del buttons[key]
        return {"key": key, "starts": key in starts, "move": starts.get(key, "")}

    parts = [_arranged(part, control) for part in _position(shown)]
    context = {
        "viewer": viewer,
        "turn": turn,
        "parts": parts + _secrets(shown, viewer),
        "buttons": [control(key) for key in list(buttons)],
        "steps": json.dumps(moves) if any(len(keys) > 1 for keys in moves.values()) else "",
        "clickable": bool(moves),
        "may_speak": turn and view.get("talk") in ("with_move", "move_optional"),
        "any_order": shown.get("any_order"),
        "forms": forms,
    }
    return render_to_string("display/display.html", context)


def compose(view: View, fields: Mapping[str, str]) -> str | None:
    """None if the fields are from no control of this view."""
    if "move" in fields:
        return spoken(fields, fields["move"])
    forms = {str(number): form for number, form in enumerate(_forms(view))}
    if (form := forms.get(fields.get("form", ""))) is None:
        return None
    if form["kind"] == "talk":
        speech = spoken(fields)
        return str(form["action"].format(speech.translate(_NO_BRACES)))
    labels = [field["label"] for field in form.get("fields", ())]
    values = [fields.get(f"field-{number}", "").strip() for number in range(len(labels))]
    if "each" in form:
        filled = [(label, value) for label, value in zip(labels, values, strict=True) if value]
        values = ["".join(form["each"].format(label=label, value=value) for label, value in filled)]
    return spoken(fields, form["action"].format(*values))


def _position(shown: Display) -> list[Part]:
    return [part for part in shown.get("parts", ()) if part["kind"] not in _CONTROLS]


def _forms(view: View) -> list[Part]:
    forms = [part for part in view["display"].get("parts", ()) if part["kind"] in _CONTROLS]
    talks = any(form["kind"] == "talk" for form in forms)
    return (
        [*forms, talk()] if view.get("talk") in ("only", "move_optional") and not talks else forms
    )


def _secrets(public: Display, viewer: Viewer) -> list[Context]:
    """Where every seat's view may be shown: what each saw that a spectator did not."""
    return [
        _arranged(part, lambda _: None) | {"owner": viewer.name(seat)}
        for seat, view in enumerate(viewer.every_view)
        for part in _position(view["display"])
        if part not in public["parts"]
    ]


def _arranged(part: Part, control: Callable[[str], Context | None]) -> Context:
    context = part | {"template": f"display/{part['kind']}.html"}
    if part["kind"] not in ("grid", "cards", "words"):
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
        "sides": _sides(rows) if part["kind"] == "grid" else [],
    }


def _sides(rows: list[list[Context]]) -> list[int]:
    """The seats to explain under a board: those whose pieces have no letter or number."""
    tones = {tone for row in rows for item in row if not item["text"] for tone in item["tones"]}
    seats = sorted(int(tone.removeprefix("seat")) for tone in tones if tone.startswith("seat"))
    return seats if len(seats) > 1 else []


def _item(item: Mapping[str, str]) -> Context:
    text, tones = item["text"], item.get("tone", "").split()
    said = item.get("name") or " ".join(filter(None, [*(TONES[tone] for tone in tones), text]))
    label = ", ".join(filter(None, [item.get("place"), said or "empty", item.get("note")]))
    return {
        "text": text,
        "note": item.get("note"),
        "label": label,
        "tones": [*tones, *["suit"] * text.endswith(("♥", "♦"))],
        "length": min(len(text), 4),
    }
