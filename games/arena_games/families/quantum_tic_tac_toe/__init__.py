from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="QuantumTicTacToe-v0",
        number=2130,
        family="QuantumTicTacToe",
        rules=f"{__name__}.rules:QuantumTicTacToe",
        description="Each mark sits in two cells until a loop of marks forces it into one.",
        move_format="Name two cells from 0 to 8, as in [0,4].",
        skills=weigh(logic=3, planning=2, spatial=1),
        chance=False,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=[
            "The prompt and the board are our own text.",
            "A mark that closes a loop takes its lower cell, and every linked mark collapses.",
            "If both players get a line, the one completed by the earlier move wins.",
            "The last cell goes to O, and a full board with no line is a draw.",
        ],
    )
]
