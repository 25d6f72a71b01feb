from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Switch, Values, Whole


def _fit(values: Values) -> Changes:
    return {"move_format": _MAIN.move_format.replace("$20", f"${values['pool'] * 2 // 5}")}


_MAIN = Game(
    id="IteratedUltimatumGame-v0",
    number=4040,
    family="IteratedUltimatumGame",
    rules=f"{__name__}.rules:Ultimatum",
    description="One player offers a share of $50. If the other refuses, neither gets any.",
    move_format="Say what you like, with [Offer: $20], [Accept] or [Reject].",
    skills=weigh(persuasion=2, mind=2, planning=1),
    talk=True,
    chance=False,
    turn_cap=50,
    bots=LISTED_MOVES_BOT,
    adjustable=[
        Whole("pool", "The dollars to split in each round", 1, 1000),
        Whole("max_turns", "The turns, of which a round has two", 2, 200, even=True),
        Switch("alternate_roles", "Whether the seats take turns to offer"),
    ],
    fit_options=_fit,
    differences=["The prompt says how the match is won."],
)

GAMES = _MAIN.with_variants({"alternate": 4041})
