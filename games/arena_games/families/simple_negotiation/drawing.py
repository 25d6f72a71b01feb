from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.hands import Context, Fields, prefixed, spoken
from arena_games.steps import View


def _arrange(view: View, viewer: Viewer) -> Context:
    def terms(offer: View) -> Context:
        gives, wants = (
            ", ".join(f"{count} {name}" for name, count in offer[side].items())
            for side in ("gives", "wants")
        )
        own, worth = offer["seat"] == viewer.seat, None
        if values := view["values"]:
            given, wanted = (
                sum(values[name] * count for name, count in offer[side].items())
                for side in ("gives", "wants")
            )
            worth = wanted - given if own else given - wanted
        who, you = viewer.name(offer["seat"]), viewer.is_you(offer["seat"])
        return {"who": who, "own": you, "gives": gives, "wants": wants, "worth": worth}

    return {
        "ledgers": [
            (viewer.name(seat), own["gain"], _stock(own))
            for seat, own in enumerate(viewer.every_view)
        ],
        "stock": _stock(view),
        "offer": terms(view["offer"]) if view["offer"] else None,
        "trades": [terms(trade) for trade in view["trades"]],
    }


def _stock(view: View) -> list[tuple[str, int, int]]:
    held, values = view["holdings"], view["values"]
    return [(name, held[name], values[name]) for name in view["resources"]] if held else []


def _reply(fields: Fields) -> str:
    gives, wants = (
        ", ".join(
            f"{count} {name}" for name, count in prefixed(fields, side).items() if count.strip("0")
        )
        for side in ("give-", "get-")
    )
    offer = f"[Offer: {gives} -> {wants}]" if gives or wants else ""
    return spoken(fields, f"{fields.get('answer', '')} {offer}".strip())


DRAWING = Drawing(needs="resources", arrange=_arrange, compose=_reply)
