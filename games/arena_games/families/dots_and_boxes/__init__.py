from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, weigh

GAMES = [
    Game(
        id="DotsAndBoxes-v0",
        number=4260,
        family="DotsAndBoxes",
        rules=f"{__name__}.rules:DotsAndBoxes",
        needs=OPENSPIEL,
        description="Draw lines between dots. Whoever closes a box takes it, and moves again.",
        move_format="Name two dots that are side by side, as in [a1-b1] or [c2-c3].",
        skills=weigh(planning=4, spatial=2, logic=2, patterns=2),
        chance=False,
        turn_cap=90,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=["The board has 4 by 4 boxes, so a game can be drawn."],
    )
]
