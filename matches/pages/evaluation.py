"""A review as pages show it: a replay's graph and blunders, and a player's blunder rates."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Sum

from agents.models import Player
from arena_games import catalog, engines
from matches.models import Match, Review, Seat, SeatReview, Status, Visibility
from matches.reviews import tasks

LATEST_SEATS = 1_000


@dataclass(frozen=True)
class Evaluation:
    """Places on the graph are percentages, with the first seat's win at the top."""

    last_move: int
    waiting: bool = False
    needs: str = ""
    method: str = ""
    by_move: dict[int, dict[str, Any]] = field(default_factory=dict)

    @property
    def area(self) -> str:
        """The outline between the evaluation and the level line, as an SVG path."""
        points = [f"{self.x(number)},{_y(each)}" for number, each in self.by_move.items()]
        return f"M0,50 L{' '.join(points)} V50 Z" if points else ""

    @property
    def blunders(self) -> list[dict[str, Any]]:
        return [
            each | {"x": self.x(number), "y": _y(each)}
            for number, each in self.by_move.items()
            if each["blunder"]
        ]

    def x(self, number: int) -> str:
        return f"{100 * number / max(1, self.last_move):.2f}"


def for_replay(match: Match, number: int) -> dict[str, Any]:
    if (found := _of_match(match)) is None:
        return {}
    blunders = {each["move"] for each in found.blunders}
    shown = {"verdict": found.by_move.get(number), "now_at": found.x(number), "blunders": blunders}
    return shown | {"evaluation": found}


def is_waiting(match: Match) -> bool:
    return Review.objects.filter(match=match, done_at=None).exists()


def _of_match(match: Match) -> Evaluation | None:
    """If there is no review yet, a worker is asked for one."""
    review = Review.objects.filter(match=match).first()
    if review and review.done_at:
        by_move = {each["move"]: each for each in review.moves}
        return (
            Evaluation(match.move_count, method=review.method, by_move=by_move) if by_move else None
        )
    reviewer = engines.grader_of(catalog.games().get(match.game))
    if reviewer is None or match.status != Status.FINISHED or not match.move_count:
        return None
    if not reviewer.is_installed():
        return Evaluation(match.move_count, needs=reviewer.needs)
    if review is None:
        tasks.ask_for([match.pk])
    return Evaluation(match.move_count, waiting=True)


def blunder_rates(player: Player) -> list[dict[str, Any]]:
    """By game, over those of its latest rated, public matches that have been reviewed."""
    seats = Seat.objects.filter(player=player, ended_at__isnull=False).order_by("-ended_at")
    reviewed = SeatReview.objects.filter(
        seat__in=list(seats.values_list("pk", flat=True)[:LATEST_SEATS]),
        seat__match__visibility=Visibility.PUBLIC,
        seat__match__rated=True,
        moves__gt=0,
    )
    totals = reviewed.values_list("seat__game").annotate(Count("pk"), Sum("moves"), Sum("blunders"))
    return [
        {"game": game, "matches": matches, "moves": moves, "rate": f"{blunders / moves:.1%}"}
        for game, matches, moves, blunders in totals.order_by("seat__game")
    ]


def _y(verdict: dict[str, Any]) -> str:
    for_first = verdict["worth"] if verdict["seat"] == 0 else -verdict["worth"]
    return f"{50 - 46 * for_first:.1f}"
