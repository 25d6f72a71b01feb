from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="ThreePlayerGOPS-v0",
        number=3020,
        family="ThreePlayerGOPS",
        rules=f"{__name__}.rules:ThreePlayerGOPS",
        description="Three players bid in secret for thirteen prizes, spending each card once.",
        move_format="Bid one card from your hand, as in [7] or [Q]. The ace is low.",
        skills=weigh(mind=3, planning=2, adaptability=1, memory=1),
        min_players=3,
        max_players=3,
        hidden=True,
        turn_cap=100,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=["A player's elimination for invalid moves ends the match."],
    )
]
