from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="FifteenPuzzle-v0",
        number=5200,
        family="FifteenPuzzle",
        rules=f"{__name__}.rules:FifteenPuzzle",
        description="Slide fifteen shuffled tiles back into order.",
        move_format="Name a direction: [up], [down], [left] or [right].",
        skills=weigh(planning=3, spatial=2),
        min_players=1,
        max_players=1,
        turn_cap=420,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        counts_moves=True,
        adjustable=[Whole("max_turns", "The limit on moves", 80, 2000)],
        differences=[
            "Every shuffle can be solved. Half of the library's cannot.",
            "Solving it scores 1. The library crashes on the last move.",
            "The board is shown once after each move, not twice.",
            "The move limit is stated and exact. The library allows one move more.",
            "A match ended by invalid moves scores 0, not its progress.",
        ],
    )
]
