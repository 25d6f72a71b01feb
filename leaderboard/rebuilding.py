"""Working ratings out again from the results, in the order in which they were first rated."""

from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Count, Q

from leaderboard import recording
from leaderboard.models import Outcome, Rating, Result
from leaderboard.skill import Skill

_BATCH = 2000


@transaction.atomic
def strike(match_id: int) -> None:
    """Remove a match's results, and mend every rating that came after them."""
    game = Result.objects.filter(match_id=match_id).values_list("game", flat=True).first()
    if game is None:
        return
    stored = _lock(game)
    struck = list(Result.objects.filter(match_id=match_id))
    skills = {result.player_id: Skill(result.mu_before, result.sigma_before) for result in struck}
    Result.objects.filter(match_id=match_id).delete()
    _replay(game, stored, skills, after=min((result.pk for result in struck), default=0))


def _lock(game: str) -> dict[int, Rating]:
    ratings = Rating.objects.select_for_update().filter(game=game).order_by("id")
    return {rating.player_id: rating for rating in ratings}


def _replay(game: str, stored: dict[int, Rating], skills: dict[int, Skill], after: int) -> None:
    """`skills` holds the players whose stored path is in doubt. Whoever meets one joins them."""
    for results in _matches(game, after):
        if not any(result.player_id in skills for result in results):
            continue
        old = [_path(result) for result in results]
        ratings = {}
        for result in results:
            mu, sigma = skills.get(result.player_id, (result.mu_before, result.sigma_before))
            ratings[result.player_id] = Rating(mu=mu, sigma=sigma)
        recording.apply(results, ratings)
        for result, path in zip(results, old, strict=True):
            skills[result.player_id] = Skill(result.mu, result.sigma)
            if _path(result) != path:
                result.save(update_fields=["mu_before", "sigma_before", "mu", "sigma"])
    for player in skills.keys() & stored.keys():
        tallies = Result.objects.filter(game=game, player=player, counted=True).aggregate(
            games=Count("id"),
            wins=Count("id", filter=Q(outcome=Outcome.WIN)),
            draws=Count("id", filter=Q(outcome=Outcome.DRAW)),
            losses=Count("id", filter=Q(outcome=Outcome.LOSS)),
        )
        Rating.objects.filter(pk=stored[player].pk).update(**skills[player]._asdict(), **tallies)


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
