"""Games of marking, probing and counting, in which no piece moves."""

from games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

_BATTLESHIP = Game(
    id="Battleship-v0",
    number=2100,
    family="Battleship",
    rules="games.rules.boards.battleship:Battleship",
    description="Fire at a hidden fleet, and sink it before yours is sunk.",
    move_format="Give a row letter and a column number, as in [a4].",
    skills=weigh(uncertainty=3, spatial=2, logic=2),
    prompting=Prompting(board_starts=r"(?:Your updated board:)?\s*\nPlayer \d's View"),
    hidden=True,
    turn_cap=1700,
    bots=LISTED_MOVES_BOT,
)

GAMES = [
    *_BATTLESHIP.with_variants({"standard": 2101}),
    *(
        _BATTLESHIP.variant(
            suffix,
            number,
            rules="games.rules.boards.battleship:WideBattleship",
            differences=["Shots are reported in our own words, so that A12 is not cut to A1."],
        )
        for suffix, number in (("large", 2102), ("extreme", 2103))
    ),
    *Game(
        id="Chopsticks-v0",
        number=2110,
        family="Chopsticks",
        rules="games.rules.boards.chopsticks:Chopsticks",
        description="Add your fingers to the other player's hands until both reach five.",
        move_format="Tap a hand with one of yours, as in [attack 0 1], or regroup: [split 2 0].",
        skills=weigh(planning=2, logic=2),
        bots=LISTED_MOVES_BOT,
        differences=[
            "A split cannot put more than four fingers on a hand.",
            "The draw comes at the turn limit, and an invalid move cannot bring it on.",
            "The prompt gives the goal and the turn limit.",
        ],
    ).with_variants({"medium": 2111, "long": 2112}),
    *Game(
        id="MemoryGame-v0",
        number=2120,
        family="MemoryGame",
        rules="games.rules.boards.memory_game:MemoryGame",
        description="Turn over two cards at a time, and find more pairs than your opponent.",
        move_format="Give the row and column of each of two cards, as in [0 1 1 0].",
        skills=weigh(memory=4, uncertainty=1),
        hidden=True,
        bots={"random": "games.bots.unlisted:flip_any_two"},
        differences=[
            "The game ends at the turn limit, and an invalid move cannot end it early.",
            "The prompt gives the turn limit, and says that a match earns another turn.",
            "Cards after Z bear digits, not punctuation.",
        ],
    ).with_variants({"medium": 2121, "hard": 2122}),
    Game(
        id="QuantumTicTacToe-v0",
        number=2130,
        family="QuantumTicTacToe",
        rules="games.rules.boards.quantum_tic_tac_toe:QuantumTicTacToe",
        description="Each mark sits in two cells until a loop of marks forces it into one.",
        move_format="Name two cells from 0 to 8, as in [0,4].",
        skills=weigh(logic=3, planning=2, spatial=1),
        bots=LISTED_MOVES_BOT,
        differences=[
            "The prompt and the board are our own text.",
            "A mark that closes a loop takes its lower cell, and every linked mark collapses.",
            "If both players get a line, the one completed by the earlier move wins.",
            "The last cell goes to O, and a full board with no line is a draw.",
        ],
    ),
    Game(
        id="ReverseTicTacToe-v0",
        number=2140,
        family="ReverseTicTacToe",
        rules="games.rules.boards.tic_tac_toes:ReverseTicTacToe",
        description="Tic-tac-toe in which three in a row loses.",
        move_format="Name a cell from 0 to 8, as in [4].",
        skills=weigh(planning=2, logic=2, adaptability=1),
        bots=LISTED_MOVES_BOT,
        differences=["The prompt is our own text."],
    ),
    Game(
        id="ThreePlayerTicTacToe-v0",
        number=2150,
        family="ThreePlayerTicTacToe",
        rules="games.rules.boards.tic_tac_toes:ThreePlayerTicTacToe",
        description="Three players race to four in a row on a 5x5 board.",
        move_format="Name a cell from 0 to 24, as in [12].",
        skills=weigh(planning=2, spatial=2, mind=1, patterns=1),
        min_players=3,
        max_players=3,
        bots=LISTED_MOVES_BOT,
    ),
    Game(
        id="UltimateTicTacToe-v0",
        number=2160,
        family="UltimateTicTacToe",
        rules="games.rules.boards.tic_tac_toes:UltimateTicTacToe",
        description="Nine boards in one, where your cell picks the board that your opponent plays.",
        move_format="Give a small board and a cell in it, each from 0 to 8, as in [7 8].",
        skills=weigh(planning=3, spatial=2, patterns=1),
        bots=LISTED_MOVES_BOT,
        differences=[
            "The game is drawn when no cell is left, even if some small boards were drawn.",
            "The prompt says how to win, and when the choice of board is free.",
        ],
    ),
    Game(
        id="WildTicTacToe-v0",
        number=2170,
        family="WildTicTacToe",
        rules="games.rules.boards.tic_tac_toes:WildTicTacToe",
        description="Either player may place X or O, and whoever completes a line wins.",
        move_format="Give a mark and a cell from 0 to 8, as in [X 4].",
        skills=weigh(planning=2, logic=2, adaptability=1),
        bots=LISTED_MOVES_BOT,
    ),
]
