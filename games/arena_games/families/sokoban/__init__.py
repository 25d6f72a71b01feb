from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="Sokoban-v0",
    number=5250,
    family="Sokoban",
    rules=f"{__name__}.rules:Sokoban",
    description="Push every box onto a goal, with no way to pull one back.",
    move_format="Name a direction: [up], [down], [left] or [right].",
    skills=weigh(planning=1, spatial=1),
    min_players=1,
    max_players=1,
    turn_cap=120,
    bots=LISTED_MOVES_BOT,
    differences=[
        "The rooms are our own, and each can be solved within the move limit.",
        "The board says when the player is standing on a goal.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"medium": 5251})
