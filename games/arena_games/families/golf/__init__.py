from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, OneOf, Values


def _fit(values: Values) -> Changes:
    """Set a turn cap that grows with the cards, since players could swap cards for ever."""
    return {"turn_cap": 100 * values["num_cards"]}


_MAIN = Game(
    id="Golf-v0",
    number=3040,
    family="Golf",
    rules=f"{__name__}.rules:Golf",
    description="Swap cards into a partly hidden grid for the lowest score.",
    move_format="First [draw] or [take], then [discard] or swap at a row and column: [swap 1 2].",
    skills=weigh(uncertainty=3, planning=2, patterns=1),
    max_players=4,
    hidden=True,
    turn_cap=600,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    adjustable=[OneOf("num_cards", "The cards of each seat, in three columns", (6, 9, 12))],
    fit_options=_fit,
    differences=[
        "Once a player's cards are all face up, every other player gets the promised turn.",
        "The board shows the other players' face-up cards and the size of the deck.",
        "The prompt says how the game ends, and refusals offer no knock or peek.",
        "Rewards follow the order of the scores, and equal scores tie.",
        "At the cap on moves, the hands are scored as they stand.",
    ],
)

GAMES = _MAIN.with_variants({"medium": 3041})
