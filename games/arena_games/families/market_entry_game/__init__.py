from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Values, Whole, require


def _fit(values: Values) -> Changes:
    require(
        values["safe_payoff"] < values["entry_profit"], "safe_payoff must be below entry_profit."
    )
    too_many = values["market_capacity"] + 1  # With fewer seats, entering would always pay.
    return {"min_players": max(3, too_many), "ladder_players": max(4, too_many)}


GAMES = [
    Game(
        id="MarketEntryGame-v0",
        number=4090,
        family="MarketEntryGame",
        rules=f"{__name__}.rules:MarketEntry",
        description="Talk, then choose in secret whether to enter a market with room for two.",
        move_format=(
            "In a conversation, put what others should read in {braces}. Otherwise enter"
            " with [E] or stay out with [S]."
        ),
        skills=weigh(mind=3, persuasion=2, bluffing=1, uncertainty=1),
        min_players=3,
        max_players=15,
        ladder_players=4,
        talk=True,
        hidden=True,
        chance=False,
        bots=LISTED_MOVES_BOT,
        adjustable=[
            Whole("num_rounds", "The rounds", 1, 50),
            Whole("communication_turns", "Each seat's turns to talk in a round", 1, 10),
            Whole("market_capacity", "How many can enter at a profit", 1, 14),
            Whole("entry_profit", "The points for entering, if there is room", 1, 100),
            Whole("overcrowding_penalty", "The points for entering, if there is none", -100, -1),
            Whole("safe_payoff", "The points for staying out", 0, 99),
        ],
        fit_options=_fit,
        differences=[
            "The prompt says how the match is won.",
            "A player's elimination for invalid moves ends the match.",
            "A message is shown on one line, so that it cannot pass for another player's.",
            "When all totals are equal, everybody draws rather than wins.",
        ],
    )
]
