from arena_games.drawings import Drawing
from arena_games.drawings.hands import spoken

DRAWING = Drawing(needs="turns_left", compose=spoken)
