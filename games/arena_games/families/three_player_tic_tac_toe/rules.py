from arena_games.rules.marking import Marking


class ThreePlayerTicTacToe(Marking):
    """The library's game needs no correction."""
