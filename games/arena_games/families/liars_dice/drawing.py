from collections.abc import Mapping

from arena_games.drawings import Drawing, Viewer
from arena_games.drawings.grids import Context, sides
from arena_games.steps import View

_FACES = range(1, 7)


def _arrange(view: View, viewer: Viewer) -> Context:
    counts, bid = view["dice_left"], view["bid"]
    dice = [
        sorted(own["hand"]) if (own := viewer.private(seat, view)) else [0] * count
        for seat, count in enumerate(counts)
    ]
    # The lowest bid that beats the standing one, counting bids in order from one 1.
    beaten = (bid["quantity"] - 1) * len(_FACES) + bid["face"] if bid else 0
    quantity, face = (part + 1 for part in divmod(beaten, len(_FACES)))
    return {
        "sides": sides(view, viewer, len(counts), dice=dice),
        "in_play": sum(counts),
        "quantities": range(quantity, sum(counts) + 1),
        "faces": _FACES,
        "lowest_face": face,
    }


def _bid(fields: Mapping[str, str]) -> str:
    return f"[Bid: {fields.get('quantity', '')}, {fields.get('face', '')}]"


DRAWING = Drawing(needs="dice_left", arrange=_arrange, compose=_bid)
