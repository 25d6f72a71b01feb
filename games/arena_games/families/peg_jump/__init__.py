from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="PegJump-v0",
        number=5230,
        family="PegJump",
        rules=f"{__name__}.rules:PegJump",
        description="Jump pegs off a triangle until one is left.",
        move_format="Give the hole to leave and the hole to land in, as in [12 5].",
        skills=weigh(planning=3, spatial=2),
        min_players=1,
        max_players=1,
        turn_cap=40,
        rules_version=2,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=[
            "Jumps follow straight lines. The library lacks the bottom row's and has bent ones.",
            "The seed chooses the empty hole, and the score is the share of the 13 jumps made.",
            "The opening says how to write a move.",
        ],
    )
]
