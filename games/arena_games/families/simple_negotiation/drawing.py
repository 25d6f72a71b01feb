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
        who = "You" if own else f"Player {offer['seat']}"
        return {"who": who, "own": own, "gives": gives, "wants": wants, "worth": worth}

    held, values = view["holdings"], view["values"]
    return {
        "stock": [(name, held[name], values[name]) for name in view["resources"]] if held else [],
        "offer": terms(view["offer"]) if view["offer"] else None,
        "trades": [terms(trade) for trade in view["trades"]],
    }


def _offer(fields: Fields) -> str:
    gives, wants = (
        ", ".join(
            f"{count} {name}" for name, count in prefixed(fields, side).items() if count.strip("0")
        )
        for side in ("give-", "get-")
    )
    return spoken(fields, f"[Offer: {gives} -> {wants}]" if gives or wants else "")


DRAWING = Drawing(needs="resources", arrange=_arrange, compose=_offer)
