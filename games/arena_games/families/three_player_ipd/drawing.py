from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, Fields, prefixed, seat_entries, spoken
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    players = seat_entries(
        view,
        viewer,
        3,
        score=view["scores"],
        ready=view["committed"],
        pending=view["pending"] or [None] * 3,
    )
    return {
        "players": players,
        "opponents": [player for player in players if player["number"] != viewer.seat],
        "pairs": [
            (by, towards, [played[by["number"]][towards["number"]] for played in view["history"]])
            for by in players
            for towards in players
            if by is not towards
        ],
    }


def _decisions(fields: Fields) -> str:
    choices = prefixed(fields, "towards-")
    return spoken(fields, " ".join(f"[{seat} {choice}]" for seat, choice in choices.items()))


DRAWING = Drawing(needs="history", arrange=_arrange, compose=_decisions)
