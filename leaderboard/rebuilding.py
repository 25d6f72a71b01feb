"""Working ratings out again from the results, in the order in which they were first rated."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial

from django.db import transaction
from django.db.models import Max, Q

from leaderboard import recording
from leaderboard.models import OPEN, Rating, Refresh, Result

_BATCH = 2000


@transaction.atomic
def strike(*match_ids: int) -> None:
    """Remove these matches' results, and recompute every later rating that they affected."""
    results = Result.objects.filter(match_id__in=match_ids)
    for ladder, game in sorted(set(results.values_list("ladder", "game"))):
        _strike(Q(ladder=ladder, game=game), match_ids)
        Refresh.objects.update(newest_result=-1)


def _strike(pool: Q, match_ids: Collection[int]) -> None:
    stored = _lock(pool)
    results = Result.objects.filter(pool, match_id__in=match_ids)
    if not (struck := list(results.order_by("id"))):
        return
    replayed: dict[int, Rating] = {}
    _replay(pool, replayed, after=struck[0].pk - 1, without=set(match_ids))
    results.delete()
    for result in struck:
        if result.counted:
            stored[result.player_id].add(result.tally(), sign=-1)
    for player in {result.player_id for result in struck}:
        rest = Result.objects.filter(pool, player=player, counted=True)
        stored[player].played_at = rest.aggregate(last=Max("ended_at"))["last"]
    for player, rating in replayed.items():
        stored[player].mu, stored[player].sigma = rating.mu, rating.sigma
        stored[player].save()


@transaction.atomic
def rerate(game: str, ladder: str = OPEN) -> int:
    """Recompute a game's ratings from scratch. Returns how many differed from those stored."""
    pool, new = Q(ladder=ladder, game=game), partial(Rating, ladder_id=ladder, game=game)
    stored, results = _lock(pool), Result.objects.filter(pool)
    players = results.values_list("player", flat=True).distinct()
    replayed = {player: new(player_id=player) for player in players}
    _replay(pool, replayed, after=0)
    solo = results.values_list("seats", flat=True).first() == 1
    unrated = {
        player: new(player_id=player)
        for player, rating in stored.items()
        if not rating.player.is_humanity
    }
    differing = 0
    for player, rating in (unrated | replayed).items():
        old = stored.get(player)
        if old is None or not _same(old, rating):
            differing += 1
            rating.pk, rating.solo = old.pk if old else None, solo
            rating.save()
    return differing


def _same(one: Rating, other: Rating) -> bool:
    """Return whether two ratings agree, allowing for the float error that striking leaves."""
    return (one.mu, one.sigma) == (other.mu, other.sigma) and all(
        math.isclose(getattr(one, name), getattr(other, name), abs_tol=1e-9) for name in Rating.SUMS
    )


def _lock(pool: Q) -> dict[int, Rating]:
    ratings = Rating.objects.select_for_update().filter(pool).order_by("id")
    return {rating.player_id: rating for rating in ratings.prefetch_related("player")}


def _before(result: Result) -> Rating:
    return Rating(mu=result.mu_before, sigma=result.sigma_before)


def _replay(pool: Q, ratings: dict[int, Rating], after: int, without: Collection[int] = ()) -> None:
    """Rate the results again, in order.

    `ratings` holds the players whose stored ratings may be wrong. Anybody who meets one of them is
    added to it. So are the players of the matches in `without`, which no longer change any rating.
    """
    for results in _matches(pool, after):
        struck = results[0].match_id in without
        if not struck and not any(result.player_id in ratings for result in results):
            continue
        old = [_path(result) for result in results]
        ratings |= {
            each.player_id: _before(each) for each in results if each.player_id not in ratings
        }
        if struck:
            continue
        recording.apply(results, ratings)
        for result, path in zip(results, old, strict=True):
            if _path(result) != path:
                result.save(update_fields=["mu_before", "sigma_before", "mu", "sigma"])


def _path(result: Result) -> tuple[float, ...]:
    return result.mu_before, result.sigma_before, result.mu, result.sigma


def _matches(pool: Q, after: int) -> Iterator[list[Result]]:
    """Group results by match.

    Matches that share no player can end at the same time, so their results' ids may interleave.
    """
    begun: dict[int, list[Result]] = defaultdict(list)
    while batch := list(Result.objects.filter(pool, pk__gt=after).order_by("id")[:_BATCH]):
        after = batch[-1].pk
        for result in batch:
            begun[result.match_id].append(result)
            if len(begun[result.match_id]) == result.seats:
                yield begun.pop(result.match_id)
