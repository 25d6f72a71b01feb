"""A review as pages show it: a replay's graph and regrets, and a player's averages of those."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Q, Sum

from agents.models import Player
from arena_games import catalog, engines
from matches.models import Match, Review, Seat, SeatReview, Status, Visibility
from matches.reviews import tasks

LATEST_SEATS = 1_000


@dataclass(frozen=True)
class Graph:
    """How one seat stood after each graded move."""

    seat: int
    area: str
    """The outline between the evaluation and the level line, as an SVG path."""
    blunders: list[tuple[str, str]]


@dataclass(frozen=True)
class Evaluation:
    """A match's review as a replay shows it. Graph positions are percentages, with a win on top."""

    last_move: int
    seats: int = 2
    waiting: bool = False
    needs: str = ""
    method: str = ""
    by_move: dict[int, dict[str, Any]] = field(default_factory=dict)

    @property
    def graphs(self) -> list[Graph]:
        """A graph for each graded seat. Two seats share one, as one's gain is the other's loss."""
        verdicts = list(self.by_move.values())
        if self.seats == 2:
            return [self._graph(0, verdicts)]
        graded = sorted({each["seat"] for each in verdicts})
        return [self._graph(seat, [v for v in verdicts if v["seat"] == seat]) for seat in graded]

    @property
    def blunders(self) -> list[int]:
        return [number for number, each in self.by_move.items() if each["blunder"]]

    def _graph(self, seat: int, verdicts: list[dict[str, Any]]) -> Graph:
        points = [(self.x(each["move"]), _y(each, seat)) for each in verdicts]
        outline = " ".join(f"{x},{y}" for x, y in points)
        marked = [point for point, each in zip(points, verdicts, strict=True) if each["blunder"]]
        # Where only the late moves are graded, the outline says nothing of those before.
        unknown = verdicts[0]["move"] - self.seats
        return Graph(seat, f"M{self.x(unknown) if unknown > 0 else 0},50 L{outline} V50 Z", marked)

    def x(self, number: int) -> str:
        return f"{100 * number / max(1, self.last_move):.2f}"


def for_replay(match: Match, number: int) -> dict[str, Any]:
    if (found := _of_match(match)) is None:
        return {}
    return {
        "evaluation": found,
        "verdict": found.by_move.get(number),
        "now_at": found.x(number),
        "blunders": set(found.blunders),
    }


def is_waiting(match: Match) -> bool:
    return Review.objects.filter(match=match, done_at=None).exists()


def _of_match(match: Match) -> Evaluation | None:
    """Return a match's evaluation, or None. If it has no review yet, ask a worker for one."""
    review = Review.objects.filter(match=match).first()
    if review and review.done_at:
        by_move = {
            each["move"]: each | {"regret": _in_points(each["lost"] / 2)} for each in review.moves
        }
        found = Evaluation(
            match.move_count, len(match.turns), method=review.method, by_move=by_move
        )
        return found if by_move else None
    reviewer = engines.grader_of(catalog.games().get(match.game))
    if reviewer is None or match.status != Status.FINISHED or not match.move_count:
        return None
    if not reviewer.is_installed():
        return Evaluation(match.move_count, needs=reviewer.needs)
    if review is None:
        tasks.ask_for([match.pk])
    return Evaluation(match.move_count, waiting=True)


def blunder_rates(player: Player) -> list[dict[str, Any]]:
    """Return a player's blunder rate and mean regret in each game.

    They are taken over those of its latest rated, public matches that have been reviewed.
    """
    seats = Seat.objects.filter(player=player, ended_at__isnull=False).order_by("-ended_at")
    reviewed = SeatReview.objects.filter(
        seat__in=list(seats.values_list("pk", flat=True)[:LATEST_SEATS]),
        seat__match__visibility=Visibility.PUBLIC,
        seat__match__rated=True,
        moves__gt=0,
    )
    totals = reviewed.values("seat__game").annotate(
        matches=Count("pk"),
        judged=Sum("moves"),
        blundered=Sum("blunders"),
        given_away=Sum("regret"),
        graded=Sum("moves", filter=Q(regret__isnull=False)),  # Older reviews have no regret.
    )
    return [
        {
            "game": each["seat__game"],
            "matches": each["matches"],
            "moves": each["judged"],
            "rate": f"{each['blundered'] / each['judged']:.1%}",
            "regret": _in_points(each["given_away"] / each["graded"]) if each["graded"] else "",
        }
        for each in totals.order_by("seat__game")
    ]


def _in_points(regret: float) -> str:
    """Write a regret in points of expected score, where a win is 100."""
    return f"{100 * regret:z.1f}"


def _y(verdict: dict[str, Any], seat: int) -> str:
    worth = verdict["worth"] if verdict["seat"] == seat else -verdict["worth"]
    return f"{50 - 46 * worth:.1f}"
