from arena_games.game import Game, weigh
from arena_games.options import Values, Whole, require


def _fit(values: Values) -> None:
    require(
        values["num_total_units"] >= values["num_fields"],
        "num_total_units must be at least num_fields.",
    )


_MAIN = Game(
    id="ColonelBlotto-v0",
    number=82,
    family="ColonelBlotto",
    rules=f"{__name__}.rules:ColonelBlotto",
    description="Split your units between battlefields in secret, and take more of them.",
    move_format="Share out all your units between the fields, as in [A7 B7 C6] for 20 units.",
    skills=weigh(mind=3, adaptability=3, planning=2, patterns=2),
    hidden=True,
    chance=False,
    turn_cap=200,
    bots={"random": f"{__name__}.bots:any_allocation", "reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    length="short",
    sets=["core", "balanced"],
    adjustable=[
        Whole("num_fields", "The battlefields", 3, 26),
        Whole("num_total_units", "The units to share out", 3, 1000),
        Whole("num_rounds", "The rounds", 1, 100),
    ],
    fit_options=_fit,
    differences=[
        "The prompt says how tied fields count and how many rounds there are.",
        "No new round is announced once the match is decided.",
    ],
)

GAMES = _MAIN.with_variants({"small": 1510, "large": 1511, "extreme": 1512})
