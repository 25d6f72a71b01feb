from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, Fields, prefixed, seat_entries
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    share, spare = divmod(view["units"], len(view["fields"]))
    even = [share + (index < spare) for index in range(len(view["fields"]))]
    context: Context = {
        "players": seat_entries(view, viewer, 2, score=view["scores"], ready=view["committed"]),
        "orders": list(zip(view["fields"], view["pending"] or even, strict=True)),
    }
    for player, commander in zip(context["players"], ("Alpha", "Beta"), strict=True):
        player["name"] += f" (Commander {commander})"
    if view["battles"]:
        first, second = view["battles"][-1]
        sides = [
            [(units, units > against) for units, against in zip(ours, theirs, strict=True)]
            for ours, theirs in ((first, second), (second, first))
        ]
        context["battle"] = seat_entries(view, viewer, 2, fields=sides)
    return context


def _allocation(fields: Fields) -> str:
    orders = (f"{field}{units or 0}" for field, units in prefixed(fields, "units-").items())
    return f"[{' '.join(orders)}]"


DRAWING = Drawing(needs="fields", arrange=_arrange, compose=_allocation)
