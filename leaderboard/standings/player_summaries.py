"""What a player's page says of one game: its records by seat, role and rival, and its history."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.models import Kind, Player
from leaderboard.maths.ranking import Ranking
from leaderboard.maths.seats import Seats, pooled
from leaderboard.models import PlayerSummary, Rating
from leaderboard.standings import storing

RIVALS = 50
_HOUR = 3600
_LAST_MATCHES = 30
_THINNING = ((48 * _HOUR, _HOUR), (30 * 24 * _HOUR, 6 * _HOUR), (np.inf, 7 * 24 * _HOUR))
"""(age, interval) in seconds: history younger than the age keeps one point in each interval."""
_LEAST_INTERVALS = 60
"""The fewest intervals in a history, so that a day's matches keep their shape."""


def refresh(
    ladder: str,
    game: str,
    table: Seats,
    roles: Sequence[str],
    ranking: Ranking | None,
    humanity: Player,
    everything: bool,
) -> None:
    """Store the summaries of the players whose results have changed, and Humanity's live rating.

    `ranking` is the fit of the table. A solo game has none.
    """
    rated = Rating.objects.standings(game, ladder).exclude(player=humanity)
    ratings = {rating.player_id: rating for rating in rated}
    persons = [player for player, rating in ratings.items() if rating.kind == Kind.HUMAN]
    if pool := _store_humanity_rating(
        ladder, game, humanity, [ratings[person] for person in persons]
    ):
        ratings[humanity.pk] = pool

    stored = PlayerSummary.objects.filter(ladder=ladder, game=game)
    made = dict(stored.values_list("player", "fingerprint"))
    # A match may have ended since the table was read, so the ratings cannot say what it holds.
    marks = _fingerprints(pooled(table, persons, humanity.pk)) | _fingerprints(table)
    marks = {player: mark for player, mark in marks.items() if player in ratings}
    moved = [player for player in marks if everything or marks[player] != made.get(player)]
    fields = summarise(table, roles, [player for player in moved if player != humanity.pk], ranking)
    if humanity.pk in moved:
        together = pooled(table, persons, humanity.pk)
        fields = chain(fields, summarise(together, roles, [humanity.pk], ranking))
    storing.renew(
        stored,
        (
            PlayerSummary(ladder_id=ladder, game=game, player_id=p, fingerprint=marks[p], **own)
            for p, own in fields
        ),
    )
    stored.filter(player__in=made.keys() - marks.keys()).delete()


def _fingerprints(table: Seats) -> dict[int, str]:
    """Return for each player a string that changes with its matches, its rating or its rivals."""
    players, player = np.unique(table["player"], return_inverse=True)
    _, match = np.unique(table["match_id"], return_inverse=True)
    company = np.bincount(match, table["player"])[match]
    sums = (np.bincount(player, each).tolist() for each in (table["counted"], table["mu"], company))
    rows = zip(players.tolist(), *sums, strict=True)
    return {who: f"{games:.0f} {mu:.6f} {met:.0f}" for who, games, mu, met in rows}


def _store_humanity_rating(
    ladder: str, game: str, humanity: Player, persons: Sequence[Rating]
) -> Rating | None:
    """Store and return Humanity's live rating: the mean of people's, weighted by matches."""
    stored = Rating.objects.filter(ladder=ladder, game=game, player=humanity)
    if not persons:
        stored.delete()
        return None
    pool = Rating(ladder_id=ladder, game=game, player=humanity)
    pool.pk = stored.values_list("pk", flat=True).first()
    for person in persons:
        pool.add(vars(person), person.played_at)
    pool.solo = persons[0].solo
    pool.mu = sum(person.games * person.mu for person in persons) / pool.games
    pool.sigma = math.hypot(*(person.games * person.sigma for person in persons)) / pool.games
    pool.save()
    return pool


def summarise(
    seats: Seats, roles: Sequence[str], players: Sequence[int], ranking: Ranking | None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each of these players with the fields of its `PlayerSummary`."""
    counted = np.flatnonzero(seats["counted"])
    own_seats = _by_player(counted, seats["player"][counted])
    every_meeting = _meetings(seats, players)
    meetings = _by_player(every_meeting, every_meeting["player"])
    for player in players:
        places = own_seats.get(player, counted[:0])
        own = seats[places]
        met = meetings.get(player)
        rivals = [] if met is None else _records(met["rival"], met["outcome"])
        by_role = [
            [roles[role], *record] for role, *record in _records(own["role"], own["outcome"])
        ]
        kept = _thinned(own["ended_at"])
        if ranking:
            values = ranking.history(player, places[kept])
        else:
            values = (np.cumsum(own["reward"]) / np.arange(1, len(own) + 1))[kept]
        points = [] if values is None else np.c_[own["ended_at"][kept], values].round(3).tolist()
        yield (
            player,
            {
                "seats": _records(own["seat"], own["outcome"]),
                "roles": [record for record in by_role if record[0]],
                "rivals": sorted(rivals, key=lambda record: -sum(record[1:]))[:RIVALS],
                "history": points,
            },
        )


def _by_player(rows: NDArray[Any], player: NDArray[Any]) -> dict[int, NDArray[Any]]:
    order = np.argsort(player, stable=True)
    players, starts = np.unique(player[order], return_index=True)
    return dict(zip(players.tolist(), np.split(rows[order], starts[1:]), strict=False))


def _records(keys: NDArray[Any], outcomes: NDArray[Any]) -> list[list[int]]:
    """Return [key, wins, draws, losses] for each distinct key."""
    distinct, index = np.unique(keys, return_inverse=True)
    counts = np.bincount(3 * index + outcomes, minlength=3 * len(distinct)).reshape(-1, 3)
    return [[key, *record] for key, record in zip(distinct.tolist(), counts.tolist(), strict=True)]


def _meetings(seats: Seats, players: Sequence[int]) -> Seats:
    """Return a record of each meeting of these players with an opponent in a match.

    Its outcome is 0 for finishing ahead, 1 for level and 2 for behind.
    """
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


def _thinned(times: NDArray[Any]) -> NDArray[Any]:
    """Return the positions of the times that a history keeps."""
    if not len(times):
        return np.zeros(0, int)
    age = times[-1] - times
    interval = np.select([age < most for most, _ in _THINNING], [step for _, step in _THINNING])
    bucket = times // np.minimum(interval, max(age[0] / _LEAST_INTERVALS, 0.001))
    keep = np.append(bucket[1:] != bucket[:-1], True)
    keep[0] = keep[-_LAST_MATCHES:] = True
    return np.flatnonzero(keep)
