from arena_games.game import LISTED_MOVES_BOT, Game, weigh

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
        differences=[
            "The prompt says how the match is won.",
            "A player's elimination for invalid moves ends the match.",
            "A message is shown on one line, so that it cannot pass for another player's.",
            "When all totals are equal, everybody draws rather than wins.",
        ],
    )
]
