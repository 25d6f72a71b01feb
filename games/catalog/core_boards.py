"""The core games that are played on a board, with their variants."""

from games.game import LISTED_MOVES_BOT, Game, weigh

_CONNECT_FOUR = Game(
    id="ConnectFour-v0",
    number=1000,
    family="ConnectFour",
    rules="games.rules.core.connect_four:ConnectFour",
    description="Drop discs into columns until four of yours stand in a line.",
    move_format="Name a column, as in [col 3].",
    skills=weigh(planning=4, spatial=3, patterns=3),
    turn_cap=400,
    bots=LISTED_MOVES_BOT,
)

GAMES = [
    Game(
        id="TicTacToe-v0",
        number=35,
        family="TicTacToe",
        rules="games.rules.core.tic_tac_toe:TicTacToe",
        description="Mark three cells in a line on a three-by-three grid.",
        move_format="Name a cell from 0 to 8, as in [4].",
        skills=weigh(planning=4, spatial=3, logic=3),
        turn_cap=20,
        bots=LISTED_MOVES_BOT,
    ),
    _CONNECT_FOUR,
]
