from arena_games.rules.sealed_bids import SealedBids


class GameOfPureStrategy(SealedBids):
    """The Game of Pure Strategy, as the library has it. It needs no correction."""
