from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Values, Whole, require


def _fit(values: Values) -> None:
    needed = 2 ** values["num_disks"] - 1
    require(
        values["max_turns"] >= needed,
        f"For these num_disks, max_turns must be at least {needed}, which a solution takes.",
    )


_MAIN = Game(
    id="TowerOfHanoi-v0",
    number=5260,
    family="TowerOfHanoi",
    rules=f"{__name__}.rules:TowerOfHanoi",
    description="Move a stack of disks to the last tower, never a larger onto a smaller.",
    move_format="Give the tower to take from and the tower to put on, as in [A C].",
    skills=weigh(planning=3, logic=2),
    min_players=1,
    max_players=1,
    chance=False,
    turn_cap=520,
    rules_version=2,
    scored_alike_since=1,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    length="short",
    adjustable=[
        Whole("num_disks", "The disks", 1, 10),
        Whole("max_turns", "The limit on moves", 1, 2046),
    ],
    fit_options=_fit,
    differences=[
        "A turn takes one move, between two different towers.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"medium": 5261, "hard": 5262, "hardcore": 5263, "extreme": 5264})
