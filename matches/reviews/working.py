"""Making reviews, in a searcher, and storing them."""

import logging
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from arena_games import catalog, engines
from arena_games.referee import searchers
from arena_games.referee.pool import GameBrokenError
from matches.actions import saving, verification
from matches.models import Match, Review, SeatReview, Status

logger = logging.getLogger(__name__)


def reviewable_games() -> list[str]:
    graders = {game.id: engines.grader_of(game) for game in catalog.games().values()}
    return [game for game, grader in graders.items() if grader and grader.is_installed()]


def unreviewed(matches: QuerySet[Match], *, with_failed: bool = False) -> QuerySet[Match]:
    waiting = Q(review__done_at=None) | (Q(review__method="") if with_failed else Q())
    return matches.filter(waiting, status=Status.FINISHED, game__in=reviewable_games())


def review(match: Match) -> None:
    """Grade the match's moves. A review that fails is stored as failed."""
    try:
        if match.has_other_rules and verification.difference(match):
            raise GameBrokenError("Its game's rules have changed since it was played.")
        actions = saving.history_of(match).actions_from(0)
        store(match, searchers.for_runs_and_reviews.review(match.setup_today, actions))
    except GameBrokenError as error:
        logger.warning("The moves of %s could not be judged. %s", match, error)
        Review.objects.update_or_create(match=match, defaults={"done_at": timezone.now()})


@transaction.atomic
def store(match: Match, verdicts: list[dict[str, Any]]) -> None:
    grader = engines.grader_of(catalog.games()[match.game])
    assert grader is not None
    found = {"method": grader.method, "moves": verdicts, "done_at": timezone.now()}
    Review.objects.update_or_create(match=match, defaults=found)
    by_stand_ins = set(match.moves.filter(by_stand_in=True).values_list("number", flat=True))
    chosen = [each for each in verdicts if not (each["move"] in by_stand_ins or each["forced"])]
    for seat in match.seats.all():
        own = [each for each in chosen if each["seat"] == seat.number]
        totals = {
            "moves": len(own),
            "blunders": sum(each["blunder"] for each in own),
            "regret": sum(each["lost"] for each in own) / 2,
        }
        SeatReview.objects.update_or_create(seat=seat, defaults=totals)
