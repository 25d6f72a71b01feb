from collections import defaultdict

from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, Fields
from arena_games.families.settlers_of_catan.island import (
    CENTRES,
    GOODS,
    HARBOUR_SITES,
    HEXES,
    PLACES,
)
from arena_games.steps import View

_HEADINGS = {
    "settle": "Settle at",
    "city": "Build a city at",
    "road": "Build a road",
    "robber": "Move the robber",
    "play": "Play a card",
    "bank": "Trade with the bank",
}


def _point(x: float, y: float) -> Context:
    return {"x": round(40 + 35 * x), "y": round(34 + 20 * y)}


def _arrange(view: View, viewer: Viewer) -> Context:
    players = view["players"]
    built = {
        corner: {"seat": seat, "is_city": kind == "cities"}
        for seat, each in enumerate(players)
        for kind in ("settlements", "cities")
        for corner in each[kind]
    }
    choices = defaultdict(list)
    for move in view.get("legal") or ():
        verb, _, rest = move[1:-1].partition(" ")
        choices[_HEADINGS.get(verb, "")].append((move, _label(verb, rest, viewer)))
    return {
        "hexes": [
            _point(*CENTRES[name])
            | {"name": name, "good": good, "roll": roll}
            | {"outline": " ".join("{x},{y}".format(**_point(*PLACES[c])) for c in HEXES[name])}
            for name, (good, roll) in zip(HEXES, view["land"], strict=True)
        ],
        "harbours": [_harbour(*each) for each in zip(HARBOUR_SITES, view["harbours"], strict=True)],
        "roads": [
            (seat, _point(*PLACES[a]), _point(*PLACES[b]))
            for seat, each in enumerate(players)
            for a, b in each["roads"]
        ],
        "corners": [
            _point(*place) | {"number": c} | built.get(c, {}) for c, place in PLACES.items()
        ],
        "players": [
            each | {"seat": seat, "name": viewer.name(seat), "own": viewer.private(seat, view)}
            for seat, each in enumerate(players)
        ],
        "choices": sorted(choices.items(), key=lambda each: not each[0]),
        "goods": GOODS,
    }


def _label(verb: str, rest: str, viewer: Viewer) -> str:
    if verb == "robber" and " " in rest:
        return f"{rest[0]}, robbing {viewer.name(int(rest[2:]))}"
    if verb in _HEADINGS:
        return rest.replace(" ", " to ") if verb == "road" else rest
    return {"buy": "Buy a card", "end": "End the turn"}.get(verb, verb.title())


def _harbour(side: tuple[int, int], kind: str) -> Context:
    """Return a harbour's template context. Its label stands off the coast, away from its hex."""
    (centre,) = (CENTRES[name] for name, ring in HEXES.items() if {*side} <= {*ring})
    x, y = (
        sum(PLACES[corner][axis] for corner in side) * 0.85 - 0.7 * centre[axis] for axis in (0, 1)
    )
    ends = [_point(*PLACES[corner]) for corner in side]
    return _point(x, y) | {"label": "3:1" if kind == "any" else kind, "ends": ends}


def _offer(fields: Fields) -> str:
    parts = (fields.get(name, "") for name in ("to", "given", "gives", "wanted", "wants"))
    return "[offer player {}: {} {} for {} {}]".format(*parts)


DRAWING = Drawing(needs="land", arrange=_arrange, compose=_offer)
