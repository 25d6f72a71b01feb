"""One game's results as a table of numbers, the views of it, and each player's sums."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.maths.comparisons import Bools, Ints, total

Seats = NDArray[Any]
"""A record for each result, in the order in which they were rated."""

COLUMNS = {
    "match_id": "i8",
    "player": "i8",
    "seat": "i2",
    "team": "i2",
    "rank": "i2",
    "counted": "?",
    "at_fault": "?",
    "witnessed": "?",
    "reward": "f8",
    "mu": "f8",
    "moves": "i4",
    "invalid_moves": "i4",
    "seconds": "f8",
    "cost": "f8",
    "role": "i2",
    "outcome": "i1",
    "ended_at": "f8",
}
"""The dtype of each column of `Seats`.

`cost` is NaN where it is unknown, `role` and `outcome` are indexes, and times are Unix times.
"""
OUTCOMES = ("win", "draw", "loss")


@dataclass(frozen=True)
class View:
    clean: bool = False
    """Whether to leave out results that a player owes to another's invalid moves or leaving."""
    verified: bool = False
    """Whether to keep only results against house players and owners whom an admin vouches for."""


VIEWS = tuple(View(clean, verified) for verified in (False, True) for clean in (False, True))


def pooled(seats: Seats, players: list[int], under: int) -> Seats:
    """Return a copy of the seats in which all these players have the id `under`."""
    merged = seats.copy()
    merged["player"][np.isin(seats["player"], players)] = under
    return merged


def cleaned(seats: Seats) -> Seats:
    """Return a copy of the seats for the clean view.

    In a match that an error touched, only the seats at fault count, and they come last.
    """
    clean, at_fault = seats.copy(), seats["at_fault"]
    touched = at_fault | seats["witnessed"]
    clean["counted"][touched] = clean["rank"][touched] = at_fault[touched]
    clean["team"][at_fault] = -1
    clean["outcome"][at_fault] = OUTCOMES.index("loss")
    return clean


def others_are_all(match: Ints, flag: Bools) -> Bools:
    """Return for each seat whether all others of its match have the flag. Matches count from 0."""
    return np.asarray(np.bincount(match, ~flag)[match] == ~flag)


def sums(seats: Seats, player: Ints, size: int) -> dict[str, NDArray[Any]]:
    """Return the sums that `Tallies` holds, for each value of `player`."""
    costed = ~np.isnan(seats["cost"])
    counts = {
        "games": np.ones(len(seats)),
        "wins": seats["outcome"] == 0,
        "draws": seats["outcome"] == 1,
        "losses": seats["outcome"] == 2,
        "moves": seats["moves"],
        "invalid_moves": seats["invalid_moves"],
        "errors_caused": seats["at_fault"],
        "errors_witnessed": seats["witnessed"],
        "costed_games": costed,
    }
    amounts = {
        "seconds": seats["seconds"],
        "cost": np.where(costed, seats["cost"], 0),
        "rewards": seats["reward"],
        "squared_rewards": seats["reward"] ** 2,
    }
    return {name: total(player, each, size).astype(np.int64) for name, each in counts.items()} | {
        name: total(player, each, size) for name, each in amounts.items()
    }
