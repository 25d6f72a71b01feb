"""Giving one player's ratings, with their results, to another."""

from django.db import transaction

from agents.models import Player
from leaderboard.models import PlayerSummary, Rating, Refresh, Result

Pool = tuple[str, str]
"""A ladder and a game."""


def rated_pools(player: Player) -> set[Pool]:
    return set(Rating.objects.filter(player=player).values_list("ladder", "game"))


@transaction.atomic
def transfer(giver: Player, taker: Player, pool: Pool) -> None:
    """The taker must have no rating in the pool, so no rating needs to be worked out again."""
    where = dict(zip(("ladder", "game"), pool, strict=True))
    Rating.objects.filter(player=giver, **where).update(player=taker)
    results = Result.objects.filter(player=giver, **where)
    met = Result.objects.filter(match_id__in=results.values("match_id")).values("player")
    # Their summaries name the giver as a rival.
    PlayerSummary.objects.filter(player__in=met, **where).update(fingerprint="")
    results.update(player=taker)
    Refresh.objects.update(newest_result=-1)
