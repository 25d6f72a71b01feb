from arena_games.rules.sealed_bids import SealedBids


class GameOfPureStrategy(SealedBids):
    """The library's game needs no correction."""
