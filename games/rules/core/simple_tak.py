from games.rules.core.tic_tac_toe import TicTacToe


class SimpleTak(TicTacToe):
    """Its cells are numbered, marked and stored just as in tic-tac-toe."""
