from arena_games.rules.sealed_bids import SealedBids


class ThreePlayerGOPS(SealedBids):
    """The Game of Pure Strategy for three, as the library has it. It needs no correction."""
