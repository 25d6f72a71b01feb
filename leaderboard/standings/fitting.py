"""A game's Bradley-Terry standings, plain or clean."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from leaderboard.bradley_terry import fit_seats
from leaderboard.standings.seats import Seats, pooled

MOST_PLAYERS = 2000
"""The fit is cubic in its players. Those with the fewest matches past this act as one."""
_THE_REST = -1


@dataclass(frozen=True)
class Estimate:
    rating: float
    low: float
    high: float
    connected: bool


def cleaned(seats: Seats) -> Seats:
    """In a match that an error touched, only the seats at fault count, and they come last."""
    clean = seats.copy()
    touched = seats["at_fault"] | seats["witnessed"]
    clean["counted"][touched] = seats["at_fault"][touched]
    clean["rank"][touched] = seats["at_fault"][touched]
    clean["team"][seats["at_fault"]] = -1
    return clean


def estimates(seats: Seats, sides: str) -> tuple[dict[int, Estimate], list[float]]:
    """For each player id, and the advantage of each value of the `sides` column."""
    ids, counts = np.unique(seats["player"], return_counts=True)
    if len(ids) > MOST_PLAYERS:
        seats = pooled(
            seats, ids[np.argsort(-counts, stable=True)[MOST_PLAYERS:]].tolist(), _THE_REST
        )
    ids, index = np.unique(seats["player"], return_inverse=True)
    fit = fit_seats(
        seats["match_id"],
        index,
        seats["team"],
        seats["rank"],
        seats[sides],
        seats["counted"],
        len(ids),
    )
    columns = (ids, fit.rating, fit.low, fit.high, fit.connected)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    found = {player: Estimate(*values) for player, *values in rows if player != _THE_REST}
    return found, fit.advantage.tolist()


def as_one(
    seats: Seats, sides: str, people: list[int], under: int, apart: dict[int, Estimate]
) -> Estimate:
    """All people as one player, on the scale of the fit in which they stand apart."""
    together, _ = estimates(pooled(seats, people, under), sides)
    one = together.pop(under)
    shared = [
        p for p, own in together.items() if own.connected and p in apart and apart[p].connected
    ]
    shift = fmean([apart[player].rating - together[player].rating for player in shared] or [0])
    return Estimate(
        one.rating + shift, one.low + shift, one.high + shift, one.connected and bool(shared)
    )
