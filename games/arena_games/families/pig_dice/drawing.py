from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.grids import Context, sides
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    return {
        "sides": sides(view, viewer, 2, score=view["scores"]),
        "own_turn": viewer.is_you(view["turn"]),
    }


DRAWING = Drawing(needs="scores", arrange=_arrange)
