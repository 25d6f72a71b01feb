"""The core games."""

from games.game import Game

_LISTED = {"random": "games.bots.listed:any_legal_move"}

GAMES = [
    Game(
        id="TicTacToe-v0",
        number=35,
        family="TicTacToe",
        rules="games.rules.tic_tac_toe:TicTacToe",
        description="Mark three cells in a line on a three-by-three grid.",
        move_format="Name a cell from 0 to 8, as in [4].",
        bots=_LISTED,
    ),
    Game(
        id="ConnectFour-v0",
        number=1000,
        family="ConnectFour",
        rules="games.rules.connect_four:ConnectFour",
        description="Drop discs into columns until four of yours stand in a line.",
        move_format="Name a column, as in [col 3].",
        bots=_LISTED,
    ),
    Game(
        id="PigDice-v0",
        number=52,
        family="PigDice",
        rules="games.rules.pig_dice:PigDice",
        description="Keep rolling to build a total, and bank it before a one wipes it out.",
        move_format="Answer [roll] or [hold].",
        bots=_LISTED,
    ),
    Game(
        id="LiarsDice-v0",
        number=6,
        family="LiarsDice",
        rules="games.rules.liars_dice:LiarsDice",
        description="Bid on everybody's hidden dice, and call the bids that you doubt.",
        move_format="Bid a quantity and a face, as in [Bid: 3, 4], or answer [Call].",
        max_players=15,
        turn_cap=3000,
        bots=_LISTED,
    ),
    Game(
        id="SecretMafia-v0",
        number=75,
        family="SecretMafia",
        rules="games.rules.secret_mafia:SecretMafia",
        description="A hidden Mafia kills by night. By day the village talks and votes one out.",
        move_format="In a discussion, just speak. Otherwise name a player, as in [3].",
        min_players=6,
        max_players=15,
        bots=_LISTED,
    ),
]
