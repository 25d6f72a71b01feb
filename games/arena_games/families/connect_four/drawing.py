from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.grids import Context, grid, sides
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    pieces = ["red", "yellow"]
    rows = grid(view, viewer, pieces, name="Column {col}", move="[col {col}]")
    columns = [
        {
            "cells": cells,
            "move": cells[0].move,
            "stack": [cell for cell in reversed(cells) if cell.piece],
        }
        for cells in zip(*rows, strict=True)
    ]
    return {"columns": columns, "sides": sides(view, viewer, 2, piece=pieces, mark=view["marks"])}


DRAWING = Drawing(needs="board", arrange=_arrange)
