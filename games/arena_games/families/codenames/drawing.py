from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    roles = ["Red spymaster", "Red operative", "Blue spymaster", "Blue operative"]
    colours = (viewer.private(0, view) or view)["colours"]
    return {
        "names": [viewer.name(seat) for seat in range(len(roles))],
        "role": None if viewer.seat is None else roles[viewer.seat].lower(),
        "words": list(zip(view["words"], colours, view["revealed"], strict=True)),
        "guessing": viewer.may_move and view["phase"] == "guess",
    }


DRAWING = Drawing(
    needs="words",
    arrange=_arrange,
    compose=lambda fields: f"[{fields.get('clue', '')} {fields.get('number', '')}]",
)
