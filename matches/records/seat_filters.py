"""Conditions on the seat through which a match is selected: whom it met, and whether it counted."""

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

from agents.models import Kind, Player
from agents.names import HUMANITY
from leaderboard.maths.seats import View
from leaderboard.models import Result
from matches.models import Seat

PLACINGS = {"ahead": "rank__gt", "level": "rank", "behind": "rank__lt"}
"""How an opponent's rank compares with that of a seat so placed. Rank 0 is first."""


def taken_by(player: Player) -> Q:
    """Return the condition that the player took the seat.

    Humanity stands for every person, and a run's contestant for the copies in its team too.
    """
    if player.kind == Kind.VARIANT:
        return Q(player=player) | Q(player__first_version=player)
    return Q(player__kind=Kind.HUMAN) if player.is_humanity else Q(player=player)


def taken_by_any(players: QuerySet[Player]) -> Q:
    people = Q(Exists(players.filter(name=HUMANITY)), player__kind=Kind.HUMAN)
    return Q(player__in=players) | people


def against(opponent: Player) -> Q:
    """Return the condition that the seat played against this opponent.

    A teammate is no opponent, unless one of the two left the match.
    """
    others = Seat.objects.filter(taken_by(opponent), match=OuterRef("match"))
    others = others.exclude(number=OuterRef("number"))
    opposed = ~Q(team=OuterRef("team")) | ~Q(left=OuterRef("left")) | ~Q(left="")
    # Postgres would turn EXISTS into a join of both players' whole histories. This way it reads
    # the player's seats in order, and stops at the end of the page.
    return Q(IsNull(Subquery(others.filter(opposed).values("number")[:1]), False))


def placed(placing: str, opponent: Player) -> Q:
    """Return the condition that the seat finished ahead of, level with or behind the opponent.

    Only rated matches can meet it.
    """
    theirs = _other_results().filter(taken_by(opponent), Q((PLACINGS[placing], OuterRef("rank"))))
    return Q(Exists(_own_result().filter(Exists(theirs.exclude(team=OuterRef("team"))))))


def counted_in(view: View) -> Q:
    """Return the condition that the seat's result counts in this view of the standings.

    `leaderboard.maths` has the same rule.
    """
    counts = Q(counted=True)
    if view.clean:
        counts = Q(at_fault=True) | Q(counted=True, witnessed=False)
    if view.verified:
        house = Q(player__kind__in=[Kind.BOT, Kind.HOSTED], player__owner=None)
        vouched = Q(player__in=Player.objects.vouched_for())
        counts &= house | ~Q(Exists(_other_results().exclude(house | vouched)))
    return Q(Exists(_own_result().filter(counts)))


def _own_result() -> QuerySet[Result]:
    return Result.objects.filter(match_id=OuterRef("match_id"), seat=OuterRef("number"))


def _other_results() -> QuerySet[Result]:
    """Return a subquery for the other results of the same match as the enclosing query's result."""
    return Result.objects.filter(match_id=OuterRef("match_id")).exclude(seat=OuterRef("seat"))
