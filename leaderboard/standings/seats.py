"""One game's results as a table of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.models import Outcome, Result

Seats = NDArray[Any]
"""A record for each result, in the order of rating."""

_COLUMNS = {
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
    "role": "i2",
    "outcome": "i1",
    "ended_at": "f8",
}
_OUTCOMES = {outcome: index for index, outcome in enumerate(Outcome.values)}


def load(game: str) -> tuple[Seats, list[str]]:
    """The seats, and the names of the roles that their `role` indexes."""
    roles: dict[str, int] = {}
    rows = Result.objects.filter(game=game).order_by("id").values_list(*_COLUMNS).iterator(10_000)
    records = (
        (*plain, roles.setdefault(role, len(roles)), _OUTCOMES[outcome], ended_at.timestamp())
        for *plain, role, outcome, ended_at in rows
    )
    return np.fromiter(records, list(_COLUMNS.items())), list(roles)


def pooled(seats: Seats, players: list[int], under: int) -> Seats:
    """The same seats, with these players' under one id."""
    merged = seats.copy()
    merged["player"][np.isin(seats["player"], players)] = under
    return merged
