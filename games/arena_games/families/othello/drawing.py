from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.grids import Context, grid, playable, sides
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    pieces = ["black", "white"]
    return {
        "rows": grid(view, viewer, pieces, name="Row {row}, column {col}", move="[{row}, {col}]"),
        "sides": sides(view, viewer, 2, piece=pieces, score=view["scores"]),
        "must_pass": "[pass]" in playable(view, viewer),
    }


DRAWING = Drawing(needs="board", arrange=_arrange)
