from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.grids import Context, sides
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    last = view.get("last_move")
    piles = [
        {
            "size": size,
            "takes": range(size, 0, -1),
            "gone": range(last["taken"] if last and last["pile"] == pile else 0),
        }
        for pile, size in enumerate(view["piles"])
    ]
    return {"piles": piles, "sides": sides(view, viewer, 2)}


DRAWING = Drawing(needs="piles", arrange=_arrange)
