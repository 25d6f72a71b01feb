"""The core games' tables: a stored view as HTML, for a seat, a spectator or a replay."""

from collections.abc import Mapping
from typing import Any

from django.template.loader import render_to_string

from games import catalog
from games.steps import View
from matches.tables import boards, hands
from matches.tables.layout import Layout, Viewer

_LAYOUTS = boards.LAYOUTS | hands.LAYOUTS


def render(game_id: str, rules_version: int, view: View, seat: int | None, turn: int | None) -> str:
    """Nothing for a game that is played from its text. With `turn`, the controls work."""
    layout = _layout(game_id)
    if layout is None or rules_version not in layout.rules_versions or layout.needs not in view:
        return ""
    context = {"view": view, "seat": seat, "turn": turn}
    context |= layout.arrange(view, Viewer(seat, turn is not None))
    return render_to_string(f"tables/{layout.template}.html", context)


def compose(game_id: str, fields: Mapping[str, Any]) -> str | None:
    """The reply that a table's form stands for, where one button cannot hold it."""
    layout = _layout(game_id)
    if layout is None or layout.compose is None:
        return None
    return layout.compose({name: value for name, value in fields.items() if isinstance(value, str)})


def _layout(game_id: str) -> Layout | None:
    game = catalog.games().get(game_id)
    return _LAYOUTS.get(game.family) if game else None
