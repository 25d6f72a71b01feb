from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Switch, Values, Whole, require


def _fit(values: Values) -> None:
    most = (values["size"] - 1) ** 2
    require(
        values["num_holes"] <= most,
        f"At this size, num_holes must be at most {most}, so that a way is left.",
    )


_MAIN = Game(
    id="FrozenLake-v0",
    number=5210,
    family="FrozenLake",
    rules=f"{__name__}.rules:FrozenLake",
    description="Walk across the ice to the goal without stepping into a hole.",
    move_format="Name a direction: [up], [down], [left] or [right].",
    skills=weigh(spatial=3, planning=2),
    min_players=1,
    max_players=1,
    turn_cap=220,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    length="short",
    adjustable=[
        Whole("size", "The side of the lake", 2, 12),
        Whole("num_holes", "The holes", 0, 121),
        Switch("randomize_start_goal", "Whether the start is in any corner"),
    ],
    fit_options=_fit,
    differences=[
        "The prompt names the true corners of the start and the goal.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"random": 5211, "hardcore": 5212})
