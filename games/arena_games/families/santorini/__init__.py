from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="SantoriniBaseFixed-v0",
        number=2060,
        family="Santorini",
        rules=f"{__name__}.rules:Santorini",
        description="Move a worker and build beside it, until one climbs to the third level.",
        move_format="Give the worker, its square, its target and where to build, as in [N1C2C3B2].",
        skills=weigh(planning=3, spatial=3, logic=1),
        chance=False,
        turn_cap=1200,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=[
            "It takes two players only.",
            "Each player is shown their own valid moves, on every turn.",
            "A blocked player loses only when it is their turn.",
        ],
    )
]
