from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, card_table
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    # The antes are even, so an odd chip is a bet that the seat on turn has to answer.
    bets = [view["pot"] % 2 if seat != view["turn"] else 0 for seat in range(2)]
    return card_table(view, viewer, 1, chips=view["scores"], bet=bets)


DRAWING = Drawing(needs="pot", arrange=_arrange)
