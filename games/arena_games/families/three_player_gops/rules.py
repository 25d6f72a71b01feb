from arena_games.rules.sealed_bids import SealedBids


class ThreePlayerGOPS(SealedBids):
    """The library's game needs no correction."""
