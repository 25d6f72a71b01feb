"""Starting, following and changing runs. docs/runs-api.md is the manual."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Any

import pydantic
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Body, Field, Header, Query, Router, Schema, Status
from ninja.errors import HttpError

from arena_lib import limits, signed_in
from arena_site.api.history import MatchesOut
from arena_site.api.keys import AccountKey
from arena_site.api.paging import Paging
from arena_site.api.run_requests import EvaluateIn, PublishIn, RankIn, ResumeIn
from matches.records import transcripts
from tournaments import owned_runs, publishing
from tournaments.analysis import comparing, formats
from tournaments.config import profile_fixes
from tournaments.config.profiles import ProfileError
from tournaments.definitions import RunRefusedError
from tournaments.models import Run, RunStatus

router = Router(tags=["Runs"])
_KEY = AccountKey()


class RunsIn(Paging):
    limit: int = Field(20, ge=1, le=100, description="Items on a page, up to 100.")


class ProgressOut(Schema):
    scheduled: int
    finished: int


class RunOut(Schema):
    id: int
    url: str = Field(description="Its page.")
    kind: str
    label: str
    status: RunStatus
    at_rest: bool = Field(description="False while it runs, or waits for its last calls.")
    published: bool
    created_at: datetime
    budget_usd: float | None
    cost: float | None
    progress: ProgressOut
    report: dict[str, Any] = Field(description="As the command's --json.")


class RunsOut(Schema):
    items: list[RunOut]
    next: str | None


class EventOut(Schema):
    seq: int
    kind: str
    agent_id: str
    t: int
    ts: datetime
    payload: dict[str, Any]


class EventsOut(Schema):
    items: list[EventOut]
    next: str | None


@router.post("/runs", response={201: RunOut}, auth=_KEY)
def start_run(
    request: HttpRequest,
    response: HttpResponse,
    body: Body[Annotated[EvaluateIn | RankIn, Field(discriminator="kind")]],
    key: str | None = Header(  # type: ignore[type-arg]
        None,
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="The same key and body give the same run again, and start no other.",
    ),
) -> Any:
    """Start an evaluation or a ranking, which is private until you publish it."""
    user = signed_in.account(request)
    given = body.model_dump_json(exclude_defaults=True)
    once = owned_runs.Idempotency(_digest(key), _digest(given)) if key else None
    with _refusals(422):
        earlier = once.earlier_run(user) if once else None
        run = earlier or owned_runs.start(user, body.definition(user), body.budget_usd, once)
    response["Location"] = request.build_absolute_uri(f"{request.path}/{run.pk}")
    return Status(201, _described(request, run))


@router.get("/runs", response=RunsOut, auth=_KEY)
def runs(request: HttpRequest, query: Query[RunsIn]) -> Any:
    """Your runs, newest first, each with its report as last stored."""
    own = publishing.visible_runs(request.user).filter(owner=signed_in.account(request))
    page = query.page(own, {"-id": int})
    return page | {"items": [_described(request, run, as_stored=True) for run in page["items"]]}


@router.get("/runs/{int:run_id}", response=RunOut)
def run(request: HttpRequest, run_id: int) -> Any:
    """A run and its report. One that is not published needs its owner's key."""
    return _described(request, _visible(request, run_id))


@router.post("/runs/{int:run_id}/stop", response=RunOut, auth=_KEY)
def stop_run(request: HttpRequest, run_id: int) -> Any:
    """Stop your run, which can be resumed. It does nothing to one that is not running."""
    run = _managed(request, run_id)
    owned_runs.stop(run, request.user)
    return _described(request, run)


@router.post("/runs/{int:run_id}/resume", response=RunOut, auth=_KEY)
def resume_run(request: HttpRequest, run_id: int, body: ResumeIn | None = None) -> Any:
    """Go on with your incomplete run. The body may be left out."""
    run = _managed(request, run_id)
    with _refusals(409):
        owned_runs.resume(run, body.budget_usd if body else None)
    return _described(request, run)


@router.post("/runs/{int:run_id}/publish", response=RunOut, auth=_KEY)
def publish_run(request: HttpRequest, run_id: int, body: PublishIn | None = None) -> Any:
    """Let anybody see your run and its matches. The body may be left out."""
    run, wanted = _managed(request, run_id), body is None or body.published
    if wanted and not publishing.may_be_published(run):
        raise HttpError(409, "These are forks of a match that is not public.")
    publishing.set_published(run, wanted)
    return _described(request, run)


@router.get("/runs/{int:run_id}/matches", response=MatchesOut)
def run_matches(request: HttpRequest, run_id: int, query: Query[Paging]) -> Any:
    """Its ended matches without their moves, oldest first, but none whose deal is still secret."""
    run = _visible(request, run_id)
    shown = publishing.shown_matches(run, publishing.role_in(run, request.user))
    page = query.page(shown, {"id": int})
    return page | {"items": transcripts.summaries(page["items"])}


@router.get("/runs/{int:run_id}/events", response=EventsOut)
def run_events(request: HttpRequest, run_id: int, query: Query[Paging]) -> Any:
    """Its events so far, oldest first. /events?run_id=N streams them, and takes the key too."""
    run = _visible(request, run_id)
    page = query.page(run.events.all(), {"seq": int})
    whole = [(event.kind, event.payload) for event in page["items"]]
    shown = publishing.shown_payloads(run, whole, publishing.role_in(run, request.user))
    for event, payload in zip(page["items"], shown, strict=True):
        event.payload = payload
    return page


@router.get("/runs/{int:run_id}/compare/{int:other_id}", response=dict[str, Any])
def compare_runs(request: HttpRequest, run_id: int, other_id: int) -> Any:
    """Whether two evaluations differ, as arena compare --json gives it."""
    first, second = _visible(request, run_id), _visible(request, other_id)
    if why := limits.COMPARISONS.refusal(limits.address_of(request)):
        raise HttpError(429, why)
    with _refusals(409):
        return comparing.compare(first, second)


def _visible(request: HttpRequest, run_id: int) -> Run:
    return _among(publishing.visible_runs(request.user), run_id, "that you may see")


def _managed(request: HttpRequest, run_id: int) -> Run:
    return _among(publishing.managed_runs(request.user), run_id, "of yours")


def _among(runs: QuerySet[Run], run_id: int, which: str) -> Run:
    if (found := runs.filter(pk=run_id).first()) is None:
        raise HttpError(404, f"There is no run {run_id} {which}.")
    return found


@contextmanager
def _refusals(status: int) -> Iterator[None]:
    refused = (RunRefusedError, ProfileError, comparing.NotComparableError)
    try:
        yield
    except (*refused, pydantic.ValidationError) as error:
        raise HttpError(status, " ".join(profile_fixes.sentences(error))) from None


def _digest(text: str) -> str:
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _described(request: HttpRequest, run: Run, *, as_stored: bool = False) -> dict[str, Any]:
    report = formats.about(run) | run.report if as_stored else formats.whole_report(run)
    status = (
        RunStatus.INCOMPLETE if run.is_abandoned and run.status == RunStatus.RUNNING else run.status
    )
    if not run.is_at_rest:  # The stored ones are from before it was resumed or stopped.
        report["problems"] = sorted(run.problems.values())
    role = publishing.role_in(run, request.user)
    return {
        "id": run.pk,
        "url": request.build_absolute_uri(run.get_absolute_url()),
        "kind": run.kind,
        "label": run.label,
        "status": status,
        "at_rest": run.is_at_rest,
        "published": run.published,
        "created_at": run.created_at,
        "budget_usd": run.profile.get("budget_usd"),
        "cost": run.cost,
        "progress": {"scheduled": run.fixtures.count(), "finished": run.played().count()},
        "report": publishing.shown_report(run, report | {"status": status}, role),
    }
