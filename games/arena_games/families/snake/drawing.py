from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.grids import Context, sides
from arena_games.steps import View

_SNAKE_CELL = 10
"""The side of a cell, in SVG units."""


def _arrange(view: View, viewer: Viewer) -> Context:
    def centres(cells: list[list[int]]) -> list[tuple[int, int]]:
        half = _SNAKE_CELL // 2
        return [
            (x * _SNAKE_CELL + half, (view["height"] - y) * _SNAKE_CELL - half) for x, y in cells
        ]

    snakes = view["snakes"]
    bodies = [centres(snake) for snake in snakes]
    return {
        "width": view["width"] * _SNAKE_CELL,
        "height": view["height"] * _SNAKE_CELL,
        "apples": centres(view["apples"]),
        "sides": sides(view, viewer, len(snakes), cells=snakes, body=bodies, score=view["scores"]),
        "steering": viewer.seat is not None and snakes[viewer.seat] and view["turn"] is not None,
        "directions": {"up": "↑", "left": "←", "down": "↓", "right": "→"},
    }


DRAWING = Drawing(needs="snakes", arrange=_arrange)
