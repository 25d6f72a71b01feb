from typing import Any

from arena_games.drawings import Drawing, Viewer
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> dict[str, Any]:
    return {"reached": [step < view["total"] for step in range(view["goal"])]}


DRAWING = Drawing(needs="total", arrange=_arrange)
