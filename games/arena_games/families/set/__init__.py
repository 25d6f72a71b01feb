from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="Set-v0",
        number=5150,
        family="Set",
        rules=f"{__name__}.rules:Set",
        description="Find three cards that are all alike or all unlike in each feature, 20 times.",
        move_format="Give the numbers of three cards, as in [1, 4, 11].",
        skills=weigh(patterns=3, logic=1),
        min_players=1,
        max_players=1,
        turn_cap=60,
        par=0.5,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=[
            "The reward is the share of turns that found a Set, not their count.",
            "The three cards must differ. The library takes one card three times as a Set.",
            "A board with no Set gets more cards before the player chooses.",
            "A match ended by invalid moves keeps the Sets found.",
        ],
    )
]
