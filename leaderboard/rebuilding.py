"""Working ratings out again from the results, in the order in which they were first rated."""

import math
from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Max

from leaderboard import recording
from leaderboard.models import Rating, Refresh, Result

_BATCH = 2000


@transaction.atomic
def strike(match_id: int) -> None:
    """Remove a match's results, and mend every rating that came after them."""
    results = Result.objects.filter(match_id=match_id)
    if (game := results.values_list("game", flat=True).first()) is None:
        return
    stored, struck = _lock(game), list(results)
    results.delete()
    replayed = {result.player_id: _before(result) for result in struck}
    _replay(game, replayed, after=min((result.pk for result in struck), default=0))
    for result in struck:
        rating = stored[result.player_id]
        if result.counted:
            rating.add(result.tally(), sign=-1)
        rest = Result.objects.filter(game=game, player=result.player_id, counted=True)
        rating.played_at = rest.aggregate(last=Max("ended_at"))["last"]
    for player, rating in replayed.items():
        stored[player].mu, stored[player].sigma = rating.mu, rating.sigma
        stored[player].save()
    Refresh.objects.update(newest_result=-1)


@transaction.atomic
def rerate(game: str) -> int:
    """Work a game's ratings out from nothing. Returns how many differed from those stored."""
    stored = _lock(game)
    players = Result.objects.filter(game=game).values_list("player", flat=True).distinct()
    replayed = {player: Rating(game=game, player_id=player) for player in players}
    _replay(game, replayed, after=0)
    solo = Result.objects.filter(game=game).values_list("seats", flat=True).first() == 1
    unrated = {
        player: Rating(game=game, player_id=player)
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
    """Sums of floats may differ in their last digits after a match was struck."""
    return (one.mu, one.sigma) == (other.mu, other.sigma) and all(
        math.isclose(getattr(one, name), getattr(other, name), abs_tol=1e-9) for name in Rating.SUMS
    )


def _lock(game: str) -> dict[int, Rating]:
    ratings = Rating.objects.select_for_update().filter(game=game).order_by("id")
    return {rating.player_id: rating for rating in ratings.prefetch_related("player")}


def _before(result: Result) -> Rating:
    return Rating(mu=result.mu_before, sigma=result.sigma_before)


def _replay(game: str, ratings: dict[int, Rating], after: int) -> None:
    """`ratings` holds the players whose stored path is in doubt. Whoever meets one joins them."""
    for results in _matches(game, after):
        if not any(result.player_id in ratings for result in results):
            continue
        old = [_path(result) for result in results]
        ratings |= {
            each.player_id: _before(each) for each in results if each.player_id not in ratings
        }
        recording.apply(results, ratings)
        for result, path in zip(results, old, strict=True):
            if _path(result) != path:
                result.save(update_fields=["mu_before", "sigma_before", "mu", "sigma"])


def _path(result: Result) -> tuple[float, ...]:
    return result.mu_before, result.sigma_before, result.mu, result.sigma


def _matches(game: str, after: int) -> Iterator[list[Result]]:
    """Matches that share no player may have been numbered at the same time, so ids interleave."""
    partial: dict[int, list[Result]] = defaultdict(list)
    while batch := list(Result.objects.filter(game=game, pk__gt=after).order_by("id")[:_BATCH]):
        after = batch[-1].pk
        for result in batch:
            partial[result.match_id].append(result)
            if len(partial[result.match_id]) == result.seats:
                yield partial.pop(result.match_id)
