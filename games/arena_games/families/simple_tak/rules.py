from arena_games.families.tic_tac_toe.rules import TicTacToe


class SimpleTak(TicTacToe):
    """Simple Tak, whose cells are numbered, marked and stored just as in tic-tac-toe."""
