from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, weigh

GAMES = [
    Game(
        id="Hanabi-v0",
        number=4280,
        family="Hanabi",
        rules=f"{__name__}.rules:Hanabi",
        needs=OPENSPIEL,
        description="Build fireworks with a fixed partner, when each sees only the other's cards.",
        move_format="Answer as in [play 1], [discard 5], [hint red] or [hint 3].",
        skills=weigh(mind=4, logic=3, memory=1, planning=1, uncertainty=1),
        min_players=1,
        max_players=1,
        hidden=True,
        turn_cap=130,
        par=20 / 25,
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.partner:reference"},
        engine=None,
        differences=[
            "It is the game for two, and the other player is a fixed program whose habits the "
            "rules state. So every player's score is made beside the same partner.",
            "The third mistake scores 0.",
            "What the hints have shown of each card is remembered for you.",
        ],
    )
]
