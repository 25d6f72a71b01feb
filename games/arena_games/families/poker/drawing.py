from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, card_faces, card_table
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    posts = list(zip(("Dealer", "SB", "BB"), (view["button"], *view["blind_seats"]), strict=True))
    stacks = view["stacks"]
    titles = [[title for title, holder in posts if holder == seat] for seat in range(len(stacks))]
    context = card_table(
        view, viewer, 2, chips=stacks, bet=view["bets"], status=view["status"], titles=titles
    )
    return context | {
        "board": card_faces(view["board"]),
        "undealt": range(5 - len(view["board"])),
        "sizes": _bet_sizes(view),
    }


def _bet_sizes(view: View) -> list[tuple[str, int]]:
    if not (limits := view["bet_limits"]):
        return []
    pot, bet = view["pot"] + view["to_call"], view["current_bet"]
    sizes = [("½ pot", bet + pot // 2), ("Pot", bet + pot)]
    allowed = [size for size in sizes if limits["min"] <= size[1] < limits["max"]]
    return [*allowed, ("All-in", limits["max"])]


DRAWING = Drawing(
    needs="pot", arrange=_arrange, compose=lambda fields: f"[Bet {fields.get('total', '')}]"
)
