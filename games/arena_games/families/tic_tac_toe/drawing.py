from arena_games.drawings import Drawing
from arena_games.drawings.grids import numbered_grid

DRAWING = Drawing(needs="board", arrange=numbered_grid)
