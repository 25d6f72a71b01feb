"""What a player's page says of one game: its records by seat, role and rival, and its history."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.standings.seats import Seats

RIVALS = 50
_HOUR = 3600
_LAST_MATCHES = 30
_THINNING = ((48 * _HOUR, _HOUR), (30 * 24 * _HOUR, 6 * _HOUR), (np.inf, 7 * 24 * _HOUR))
"""Up to each age, one point of history is kept for each so many seconds."""


def summarise(
    seats: Seats, roles: Sequence[str], players: Sequence[int], *, solo: bool
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The fields of each of these players' `Profile`."""
    own_seats = _by_player(seats[seats["counted"]])
    meetings = _by_player(_meetings(seats, players))
    for player in players:
        own = own_seats.get(player, seats[:0])
        met = meetings.get(player)
        rivals = [] if met is None else _records(met["rival"], met["outcome"])
        by_role = [
            [roles[role], *record] for role, *record in _records(own["role"], own["outcome"])
        ]
        scores = np.cumsum(own["reward"]) / np.arange(1, len(own) + 1) if solo else own["mu"]
        yield (
            player,
            {
                "seats": _records(own["seat"], own["outcome"]),
                "roles": [record for record in by_role if record[0]],
                "rivals": sorted(rivals, key=lambda record: -sum(record[1:]))[:RIVALS],
                "history": _thinned(own["ended_at"], scores),
            },
        )


def _by_player(rows: Seats) -> dict[int, Seats]:
    rows = rows[np.argsort(rows["player"], stable=True)]
    players, starts = np.unique(rows["player"], return_index=True)
    return dict(zip(players.tolist(), np.split(rows, starts[1:]), strict=False))


def _records(keys: NDArray[Any], outcomes: NDArray[Any]) -> list[list[int]]:
    """[key, wins, draws, losses] for each key."""
    distinct, index = np.unique(keys, return_inverse=True)
    counts = np.bincount(3 * index + outcomes, minlength=3 * len(distinct)).reshape(-1, 3)
    return [[key, *record] for key, record in zip(distinct.tolist(), counts.tolist(), strict=True)]


def _meetings(seats: Seats, players: Sequence[int]) -> Seats:
    """Each of these players against each opponent of each match: ahead (0), level or behind (2)."""
    seats = seats[["match_id", "player", "team", "rank", "counted"]]
    seats = seats[np.argsort(seats["match_id"], stable=True)]
    parts = [np.empty(0, [("player", "i8"), ("rival", "i8"), ("outcome", "i1")])]
    apart = 1
    while (together := seats["match_id"][apart:] == seats["match_id"][:-apart]).any():
        pair = seats[apart:][together], seats[:-apart][together]
        for own, other in (pair, pair[::-1]):
            opposed = (own["team"] != other["team"]) & (own["player"] != other["player"])
            keep = opposed & own["counted"] & np.isin(own["player"], players)
            part = np.empty(keep.sum(), parts[0].dtype)
            part["player"], part["rival"] = own["player"][keep], other["player"][keep]
            part["outcome"] = 1 + np.sign(own["rank"][keep] - other["rank"][keep])
            parts.append(part)
        apart += 1
    return np.concatenate(parts)


def _thinned(times: NDArray[Any], values: NDArray[Any]) -> list[list[float]]:
    if not len(times):
        return []
    age = times[-1] - times
    bucket = times // np.select(
        [age < most for most, _ in _THINNING], [step for _, step in _THINNING]
    )
    keep = np.append(bucket[1:] != bucket[:-1], True)
    keep[0] = keep[-_LAST_MATCHES:] = True
    points = zip(times[keep].tolist(), values[keep].tolist(), strict=True)
    return [[round(time), round(value, 3)] for time, value in points]
