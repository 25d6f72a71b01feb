from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, Fields, seat_entries, spoken
from arena_games.families.secret_mafia.narrator import MafiaNarrator
from arena_games.steps import View

_NIGHT_ACTS = {"Mafia": "Kill", "Doctor": "Protect", "Detective": "Investigate"}


def _arrange(view: View, viewer: Viewer) -> Context:
    night, votes = view["phase"] == "night", view["votes"]
    role = None if viewer.seat is None else view["roles"][viewer.seat]
    legal = (view.get("legal") or ()) if viewer.may_move else ()
    roles = [(viewer.private(seat, view) or view)["roles"][seat] for seat in range(len(votes))]
    players = seat_entries(view, viewer, len(votes), role=roles)
    for seat, player in enumerate(players):
        player["on_turn"] &= not night
        player["alive"] = seat in view["alive"]
        player["voters"] = [
            viewer.name(voter) for voter, target in enumerate(votes) if target == seat
        ]
        player["target"] = f"[{seat}]" in legal
    return {
        "players": players,
        "role": role,
        "choosing": bool(legal),
        "verb": _NIGHT_ACTS.get(role or "") if night else "Vote out",
    }


def _target(fields: Fields) -> str:
    return spoken(fields, f"[{fields['target']}]" if "target" in fields else "")


DRAWING = Drawing(
    needs="alive", arrange=_arrange, compose=_target, rules_versions=(1, 2), narrator=MafiaNarrator
)
