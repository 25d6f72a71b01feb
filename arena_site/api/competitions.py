"""Competitions: their standings, their record and their data."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError

from arena_lib import streaming
from arena_site.api.downloads import JSON_LINES
from arena_site.api.paging import Paging
from arena_site.api.parameters import Text
from competitions.config.definition import MOST_TRACKS, Definition
from competitions.matchmaking import next_step
from competitions.models import Competition, Entry, RefusedError, Team
from competitions.records import dataset, embargo
from competitions.standings import tables
from competitions.standings.contest import Row
from matches.records.private_prompts import Audience

router = Router(tags=["Competitions"])

ASKS_A_SECOND = 5
"""The total rate at which one competition's programs are told to poll for their next step."""
LEAST_WAIT_SECONDS, MOST_WAIT_SECONDS = 1, 60


class CompetitionOut(Schema):
    slug: str
    name: str = Field(validation_alias="definition.name")
    phase: str = Field(validation_alias="current_phase.plan.name")
    state: str = Field(validation_alias="current_phase.state", description="The phase's.")
    released_at: datetime | None


class CompetitionsOut(Schema):
    items: list[CompetitionOut]
    next: str | None


class DefinedOut(CompetitionOut):
    definition: Definition


class TableIn(Schema):
    phase: Text = Field("", description="Its name. Default: the current one.")
    track: Text = Field("", description="Its name. Default: the first.")
    division: Text = Field("", description="Its name. Default: all.")


class TableOut(Schema):
    phase: str
    track: str
    state: str = Field(description="The phase's: pending, open, closing or closed.")
    hidden: bool = Field(description="There are no items until the phase closes.")
    items: list[Row]


class StepIn(Schema):
    model_name: Text = Field("", description="It need not be entered yet.")
    track: list[Text] = Field([], max_length=MOST_TRACKS, description="Its name. Default: all.")


class StepOut(Schema):
    message: str
    games: list[str] = Field(description="Queue for one match of these. With none, wait.")
    done: bool = Field(description="Nothing more is to come for this entry.")
    may_register: bool = Field(description="If the program has not yet registered, it should now.")
    ask_again_seconds: float


class ActOut(Schema):
    at: datetime
    by: str
    what: str
    reason: str
    is_notice: bool


class RecordOut(Schema):
    items: list[ActOut]
    next: str | None


def _find(slug: str) -> Competition:
    if slug.isprintable() and (found := Competition.objects.filter(slug=slug).first()):
        return found
    raise HttpError(404, f"No competition has the slug {slug!r:.120}.")


def _team(request: HttpRequest, slug: str) -> Team:
    found = _find(slug)
    if (team := embargo.reader_of(request, found).team) is None:
        raise HttpError(403, f"Give the key of a team of {found}, or sign in as a member of one.")
    return team


@router.get("/competitions", response=CompetitionsOut)
def competitions(request: HttpRequest, query: Query[Paging]) -> Any:
    """Newest first."""
    listed = Competition.objects.filter(listed=True).prefetch_related("phases")
    return query.page(listed, {"-id": int})


@router.get("/competitions/{competition}", response=DefinedOut)
def competition(request: HttpRequest, competition: str) -> Any:
    """A competition and its definition."""
    return _find(competition)


@router.get("/competitions/{competition}/standings", response=TableOut)
def standings(request: HttpRequest, competition: str, query: Query[TableIn]) -> Any:
    """One track in one phase, best first. An entry that is short of matches has no rank."""
    found = _find(competition)
    try:
        table = tables.find(found, query.phase, query.track, query.division)
    except tables.UnknownPartError as error:
        raise HttpError(404, str(error)) from None
    hidden = table.phase.hides_standings and not found.is_run_by(request.user)
    return {
        "phase": str(table.phase),
        "track": table.track.name,
        "state": table.phase.state,
        "hidden": hidden,
        "items": [] if hidden else table.rows(),
    }


@router.get("/competitions/{competition}/record", response=RecordOut)
def record(request: HttpRequest, competition: str, query: Query[Paging]) -> Any:
    """Every ruling and notice, newest first."""
    return query.page(_find(competition).acts.all(), {"-id": int})


@router.get("/competitions/{competition}/team/next", response=StepOut)
def next_step_of_a_model(request: HttpRequest, competition: str, query: Query[StepIn]) -> Any:
    """What a team's remote model should do now. Give the team's key as a bearer token."""
    team = _team(request, competition)
    found = team.competition
    try:
        tracks = [tables.find(found, track=name).track for name in query.track]
        step = next_step.for_model(team, query.model_name, tracks or found.definition.tracks)
    except (tables.UnknownPartError, RefusedError) as error:
        raise HttpError(404, str(error)) from None
    wait = Entry.objects.of(found).count() / ASKS_A_SECOND
    return vars(step) | {"ask_again_seconds": min(max(wait, LEAST_WAIT_SECONDS), MOST_WAIT_SECONDS)}


@router.get("/competitions/{competition}/team/matches.jsonl")
def own_matches(request: HttpRequest, competition: str) -> HttpResponseBase:
    """A team's ended matches, each with its own turns. Give the team's key as a bearer token."""
    team = _team(request, competition)
    return streaming.response(
        request,
        embargo.transcripts_of(team, Audience.of(request.user)),
        JSON_LINES,
        name="matches.jsonl",
    )


@router.get("/competitions/{competition}/dataset.zip")
def data_set(request: HttpRequest, competition: str) -> HttpResponseBase:
    """Every match, the standings and a data card. Before the release, only for organisers."""
    found = _find(competition)
    if not (found.released_at or found.is_run_by(request.user)):
        raise HttpError(403, f"{found} has not been released yet.")
    chunks, name = dataset.as_zip(found), dataset.name_of(found)
    return streaming.response(request, chunks, "application/zip", name=name)
