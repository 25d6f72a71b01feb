from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    roles = ["Red spymaster", "Red operative", "Blue spymaster", "Blue operative"]
    return {
        "role": None if viewer.seat is None else roles[viewer.seat].lower(),
        "words": list(zip(view["words"], view["colours"], view["revealed"], strict=True)),
        "guessing": viewer.may_move and view["phase"] == "guess",
    }


DRAWING = Drawing(
    needs="words",
    arrange=_arrange,
    compose=lambda fields: f"[{fields.get('clue', '')} {fields.get('number', '')}]",
)
