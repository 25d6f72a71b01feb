"""The core games that are played on a board, with their variants."""

from games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

_TIC_TAC_TOE = Game(
    id="TicTacToe-v0",
    number=35,
    family="TicTacToe",
    rules="games.rules.core.tic_tac_toe:TicTacToe",
    description="Mark three cells in a line on a three-by-three grid.",
    move_format="Name a cell from 0 to 8, as in [4].",
    skills=weigh(planning=4, spatial=3, logic=3),
    chance=False,
    turn_cap=20,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.solved:tic_tac_toe"},
)
_CONNECT_FOUR = Game(
    id="ConnectFour-v0",
    number=1000,
    family="ConnectFour",
    rules="games.rules.core.connect_four:ConnectFour",
    description="Drop discs into columns until four of yours stand in a line.",
    move_format="Name a column, as in [col 3].",
    skills=weigh(planning=4, spatial=3, patterns=3),
    chance=False,
    turn_cap=400,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.connect_four:reference"},
)
_CHESS = Game(
    id="Chess-v0",
    number=0,
    family="Chess",
    rules="games.rules.core.chess:Chess",
    description="Checkmate the other king before the moves run out.",
    move_format="Give a move in UCI or algebraic notation, as in [e2e4] or [Nf3].",
    skills=weigh(planning=4, spatial=2, patterns=2, logic=1, memory=1),
    chance=False,
    prompting=Prompting(facts={"FEN": "fen"}),
    turn_cap=502,
    rules_version=2,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.chess:reference"},
    differences=[
        "The rules are our own, on the chess package, so the prompt and board read differently.",
        "Algebraic notation is accepted as well as UCI.",
        "The limit on moves, which the library ignores, ends the game in a draw.",
        "Threefold repetition and the fifty-move rule draw at once, as nobody can claim a draw.",
        "A move such as [e2e2] is an invalid move, not a crash.",
    ],
)
_OTHELLO = Game(
    id="Othello-v0",
    number=51,
    family="Othello",
    rules="games.rules.core.othello:Othello",
    description="Trap lines of the other colour to flip them, and end with more discs.",
    move_format="Give a row and a column, as in [2, 3], or [pass] if you have no move.",
    skills=weigh(planning=4, spatial=4, patterns=2),
    chance=False,
    turn_cap=800,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.othello:reference"},
)
_SIMPLE_TAK = Game(
    id="SimpleTak-v0",
    number=84,
    family="SimpleTak",
    rules="games.rules.core.simple_tak:SimpleTak",
    description="Place stones to build an unbroken road between two opposite edges.",
    move_format="Name an empty cell, as in [12].",
    skills=weigh(spatial=5, planning=4, patterns=1),
    chance=False,
    turn_cap=130,
    bots=LISTED_MOVES_BOT,
)
_NIM = Game(
    id="Nim-v0",
    number=1010,
    family="Nim",
    rules="games.rules.core.nim:Nim",
    description="Take any number from one pile. Whoever takes the last object wins.",
    move_format="Give a pile and how many to take, as in [0 3].",
    skills=weigh(logic=6, planning=3, patterns=1),
    chance=False,
    turn_cap=70,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.solved:nim"},
)

_BLIND = {"bots": {}, "skills": weigh(memory=5, spatial=3, planning=2)}

GAMES = [
    _TIC_TAC_TOE,
    *_CONNECT_FOUR.with_variants({"large": 1001}),
    _CONNECT_FOUR.variant("blind", 1002, **_BLIND),
    *_CHESS.with_variants({"long": 1020}),
    _CHESS.variant("blind", 1021, **_BLIND),
    *_OTHELLO.with_variants({"tiny": 1030, "small": 1031, "big": 1032, "huge": 1033}),
    _OTHELLO.variant("hard", 1034, prompting=Prompting(hides_moves=True)),
    *_SIMPLE_TAK.with_variants({"medium": 1040, "large": 1041, "extreme": 1042}),
    *_NIM.with_variants({"medium": 1011, "large": 1012}),
]
