"""The API routes for matches and their results."""

from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from arena_lib import streaming
from arena_site.api.paging import Paging
from arena_site.api.parameters import Filters, MatchFilters
from competitions.records import embargo
from competitions.records.embargo import reader_of
from leaderboard.models import Result
from matches.models import Match, Matches, Status
from matches.records import exports, sizes, transcripts
from tournaments import publishing

router = Router(tags=["Matches"])


class ResultsIn(Paging, Filters):
    pass


class MatchesIn(Paging, MatchFilters):
    status: Status | None = None


class SeatOut(Schema):
    seat: int
    name: str | None
    slug: str | None
    kind: str | None
    team: int | None
    role: str | None
    reward: float | None
    outcome: str | None
    left: str | None


class MoveOut(Schema):
    seat: int
    reply: str | None
    action: str
    invalid: str | None
    stand_in: bool | None
    seconds: float | None
    reasoning: str | None
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None
    model_version: str | None
    prompt_truncated: bool | None


class SummaryOut(Schema):
    id: int
    game: str
    ladder: str
    rules_version: int
    horizon: int | None
    fork_of: int | None = None
    fork_after: int | None = None
    status: str
    rated: bool
    clean: bool | None
    reason: str | None
    seed: int | None
    created_at: datetime
    ended_at: datetime | None
    seats: list[SeatOut]


class VoteOut(Schema):
    judge: str
    order: list[int]
    answer: str
    reason: str
    attempts: int
    fault: str


class VerdictOut(Schema):
    move: int
    action: str
    votes: list[VoteOut]


class MatchOut(SummaryOut):
    moves: list[MoveOut]
    verdicts: list[VerdictOut] = Field([], description="The judges' moves, once it has ended.")
    embargoed: bool = Field(False, description="A competition keeps some of it from this reader.")


class MatchesOut(Schema):
    items: list[SummaryOut]
    next: str | None


class ResultOut(Schema):
    match_id: int
    game: str
    ladder: str = Field(validation_alias="ladder_id")
    ended_at: datetime
    seat: int
    player: str = Field(validation_alias="player.name")
    slug: str = Field(validation_alias="player.slug")
    kind: str = Field(validation_alias="player.kind")
    team: int
    role: str
    rank: int
    reward: float
    outcome: str
    counted: bool
    at_fault: bool
    witnessed: bool
    moves: int
    invalid_moves: int
    seconds: float
    cost: float | None
    mu_before: float
    sigma_before: float
    mu: float
    sigma: float


class ResultsOut(Schema):
    items: list[ResultOut]
    next: str | None


@router.get("/matches", response=MatchesOut)
def matches(request: HttpRequest, query: Query[MatchesIn]) -> Any:
    """Matches without their moves, newest first. Seats are anonymous until a match ends."""
    public = Match.objects.public()
    if query.status:
        public = public.filter(status=query.status)
    page = query.page(query.selection().of(public), {"-position": int})
    return page | {"items": transcripts.summaries(page["items"])}


@router.get("/matches/{int:match_id}", response=MatchOut)
def match(request: HttpRequest, match_id: int) -> Any:
    """A match and its moves. Until it ends, only the actions that every seat was shown.

    While a competition withholds it, only a seat's own team gets moves: give the team's key as a
    bearer token. A private run's ended match needs its owner's key.
    """
    if withheld := embargo.find(match_id):
        return withheld.transcript(reader_of(request, withheld.phase.competition))
    found = get_object_or_404(_readable(request, match_id), pk=match_id)
    if found.ended and sizes.is_large(found):
        return streaming.response(request, exports.one_match(found), "application/json")
    return transcripts.for_public(found)


def _readable(request: HttpRequest, match_id: int) -> Matches:
    """Return the matches in which this reader may look up `match_id`."""
    public = Match.objects.public()
    if request.user.is_anonymous or public.filter(pk=match_id).exists():
        return public
    its_run = Match.objects.filter(pk=match_id).values("fixture__run")
    run = publishing.managed_runs(request.user).filter(pk__in=its_run).first()
    return publishing.shown_matches(run, publishing.role_in(run, request.user)) if run else public


@router.get("/results", response=ResultsOut)
def results(request: HttpRequest, query: Query[ResultsIn]) -> Any:
    """A row for each seat of a rated match, newest first. With player, only that player's."""
    selection = query.selection()
    public = Exists(Match.objects.public().filter(pk=OuterRef("match_id")))
    rows = Result.objects.filter(public, selection.game_and_dates())
    if selection.player:
        rows = rows.filter(player=selection.player)
    if selection.outcome:
        rows = rows.filter(outcome=selection.outcome)
    return query.page(rows.prefetch_related("player"), {"-id": int})
