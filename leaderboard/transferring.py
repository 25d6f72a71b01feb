"""Giving ratings, with their results, to another player or another ladder."""

import zlib

from django.db import transaction
from django.db.models import QuerySet

from agents.models import Player
from leaderboard import boards, rebuilding
from leaderboard.models import GameSummary, Ladder, PlayerSummary, Rating, Refresh, Result, Standing

LONGEST_SLUG = 50

Pool = tuple[str, str]
"""A ladder and a game."""


def rated_pools(player: Player) -> set[Pool]:
    return set(Rating.objects.filter(player=player).values_list("ladder", "game"))


@transaction.atomic
def transfer(giver: Player, taker: Player, pool: Pool) -> None:
    """Give one player's rating and results in a pool to another player.

    The taker must have no rating in the pool, so no rating needs to be worked out again.
    """
    where = dict(zip(("ladder", "game"), pool, strict=True))
    Rating.objects.filter(player=giver, **where).update(player=taker)
    Result.objects.filter(player=giver, **where).update(player=taker)
    Refresh.objects.update(newest_result=-1)


def archive_of(ladder: Ladder, suffix: str, name: str, games: list[str]) -> Ladder:
    """Return a closed ladder for results of these games that no longer compare with new ones."""
    # Two long slugs may begin alike, so one that is cut gets a checksum.
    is_short = len(ladder.slug) + len(suffix) < LONGEST_SLUG
    start = ladder.slug if is_short else f"{ladder.slug[:16]}-{zlib.crc32(ladder.slug.encode()):x}"
    fields = {"name": name[:100], "games": games}
    closed = {"active": False, "is_archive": True}
    return Ladder.objects.get_or_create(slug=f"{start}-{suffix}", defaults=fields | closed)[0]


@transaction.atomic
def move_results(results: QuerySet[Result], source: Ladder, target: Ladder) -> None:
    """Move these results of whole matches, and rate their games again on both ladders."""
    games = set(results.values_list("game", flat=True))
    results.update(ladder=target)
    for game in games:
        rebuilding.rerate(game, target.pk)
        rebuilding.rerate(game, source.pk)
        left = Result.objects.filter(ladder=source, game=game).values("player")
        Rating.objects.filter(ladder=source, game=game).exclude(player__in=left).delete()
    for summary in (PlayerSummary, GameSummary):
        summary.objects.filter(ladder=source, game__in=games).delete()
    spanning = boards.combined(*source.games)
    touched = [name for name, board in spanning.items() if board.weights.keys() & games]
    Standing.objects.filter(ladder=source, board__in=[*games, *touched]).delete()
    GameSummary.objects.filter(ladder=source).update(fingerprint="")
    Refresh.objects.update(newest_result=-1)
