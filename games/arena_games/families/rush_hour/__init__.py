from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="RushHour-v0",
        number=5240,
        family="RushHour",
        rules=f"{__name__}.rules:RushHour",
        description="Slide cars out of the way until the red one can reach the exit.",
        move_format="Give a car and + for right or down, or - for left or up, as in [A+] or [X-].",
        skills=weigh(planning=1, spatial=1),
        min_players=1,
        max_players=1,
        turn_cap=220,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        counts_moves=True,
        differences=[
            "Every puzzle is checked to have a solution.",
            "The match ends after 100 moves. The library has no limit.",
            "The opening says which way + and - go.",
            "A match ended by invalid moves scores 0, not its progress.",
        ],
    )
]
