"""Places on a board, with the range that the intervals allow."""

from typing import NamedTuple

import numpy as np

from leaderboard.maths.bradley_terry import rank_ranges


class Ranks(NamedTuple):
    place: int
    best: int
    worst: int


def ranks_of(rows: list[tuple[int, int, float, float]]) -> dict[int, Ranks]:
    """Return each player's ranks within its section, from sorted (player, section, low, high)."""
    table, found = np.array(rows).reshape(-1, 4), {}
    for section in np.unique(table[:, 1]):
        players, _, low, high = table[table[:, 1] == section].T
        best, worst = rank_ranges(low, high)
        for at, player in enumerate(players):
            found[int(player)] = Ranks(at + 1, int(best[at]), int(worst[at]))
    return found
