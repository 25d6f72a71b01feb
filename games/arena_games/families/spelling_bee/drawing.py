from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, seat_entries
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    players = seat_entries(view, viewer, 2)
    return {"players": [each | {"words": view["words"][each["number"] :: 2]} for each in players]}


DRAWING = Drawing(
    needs="letters", arrange=_arrange, compose=lambda fields: f"[{fields.get('word', '')}]"
)
