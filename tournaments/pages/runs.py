"""`/tournaments/` and `/tournaments/<id>/`: runs, live and afterwards."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from arena_lib import stale_pages
from matches.models import Match, Status
from matches.reviews import tasks, working
from tournaments.analysis import exporting, formats, reports, suite_tables, tables
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.pages import downloads, plots, remote_models, steering, wording
from tournaments.publishing import (
    Role,
    may_be_published,
    role_in,
    shown_report,
    visible_runs,
)

LISTED_RUNS = 20
LISTED_MATCHES = 50
_OF_A_COMMAND = ("agent", "provider", "api_key_env", "headers_env")
_PLOTTED = ("ratings", "game_ratings")
_OUTCOMES = {"win": "won", "draw": "drew", "loss": "lost"}


@never_cache
def runs(request: HttpRequest) -> HttpResponse:
    return _list(request, visible_runs(request.user), are_own=False)


@login_required
@never_cache
def own_runs(request: HttpRequest) -> HttpResponse:
    return _list(request, visible_runs(request.user).filter(owner=request.user.pk), are_own=True)


def _list(request: HttpRequest, runs: QuerySet[Run], *, are_own: bool) -> HttpResponse:
    listed = runs.order_by("-id")
    with_voids = Run.objects.filter(status=RunStatus.FINISHED, fixtures__match__status=Status.VOID)
    for each in with_voids.filter(pk__in=listed).distinct():
        reports.brought_up_to_date(each)  # It is marked as incomplete, and so is found only once.
    page = Paginator(listed, LISTED_RUNS).get_page(request.GET.get("page"))
    context = {"page": page, "live": not all(each.is_at_rest for each in page), "are_own": are_own}
    return render(request, "tournaments/runs.html", context)


@never_cache
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(visible_runs(request.user), pk=run_id)
    role = role_in(run, request.user)
    report = shown_report(run, formats.whole_report(run), role)
    unreviewed = list(working.unreviewed(exporting.matches_of(run)).values_list("pk", flat=True))
    if run.kind == RunKind.EVALUATE and run.is_live:
        unreviewed = []  # Its workers grade each match as it ends.
    tasks.ask_for(unreviewed[: tasks.BATCH])
    by_key = {table.key: table for table in tables.of_report(report)}
    fixtures = run.fixtures.select_related("match").prefetch_related("match__seats")
    page = Paginator(fixtures, LISTED_MATCHES).get_page(request.GET.get("page"))
    listed = Match.objects.filter(pk__in=[each.match_id for each in page])
    shown = set(listed.visible_to(request.user).values_list("pk", flat=True))
    stored = run.contestants.exclude(model=None).select_related("model")
    context = {
        "run": run,
        "models": list(dict.fromkeys(each.model for each in stored)),
        "is_paid_here": not run.variants
        or not all(each.get("bot") or each.get("remote") for each in run.variants),
        "until_precise": run.profile.get("precision"),
        "may_grow": run.profile.get("top_levels") and not run.setting.get("deals_of"),
        "report": report,
        "headline": tables.headline(report) or wording.leaders(report),
        "incompleteness": tables.incompleteness(report),
        "known_deals": tables.known_deals(report),
        "notes": tables.notes(report),
        "figures": suite_tables.summary(report),
        "has_tables": bool(by_key),
        "overall": None if "play" in by_key else by_key.pop("overall", None),
        "tables": [table for key, table in by_key.items() if key not in _PLOTTED],
        "unreviewed": len(unreviewed),
        "formats": downloads.REPORTS,
        "records": downloads.records_of(run, role),
        "crashes": [(tables.crash_heading(c), c["traceback"]) for c in report.get("crashes", ())],
        "error_rate": "" if (rate := report.get("error_rate")) is None else f"{rate:.1%}",
        "progress": run.fixtures.aggregate(
            total=Count("id"), done=Count("id", filter=Q(match__status=Status.FINISHED))
        ),
        "figure": plots.main(report),
        "wins": list(zip(report.get("names") or [], report.get("wins") or [], strict=False)),
        "page": page,
        "fixtures": [(each, _seats(each, is_shown=each.match_id in shown)) for each in page],
        "shown": shown,
    }
    if role != Role.VISITOR:
        context |= _for_its_owner(request, run)
    return render(request, "tournaments/run.html", context)


def _for_its_owner(request: HttpRequest, run: Run) -> dict[str, Any]:
    return {
        "manages": True,
        "cap": run.profile.get("budget_usd"),
        "state": stale_pages.hidden_field(steering.state_of(run)),
        "may_be_published": may_be_published(run),
        "needs_a_command": any(each.get(key) for each in _cast(run) for key in _OF_A_COMMAND),
        "programs": remote_models.programs(request, run) if run.is_live else [],
    }


def _cast(run: Run) -> list[dict[str, Any]]:
    """Return its contestants as stored, so that the page opens even if a game has been removed."""
    return [each for key in ("profiles", "fillers", "judges") for each in run.profile.get(key, ())]


def _seats(fixture: Fixture, *, is_shown: bool) -> list[tuple[str, str]]:
    """Return each seat's player and, if this visitor may see the match, its result."""
    names = [name or "house bot" for name in fixture.lineup]
    match, results = fixture.match, {}
    if fixture.position is not None:
        share = (fixture.assessment or {}).get("share") if is_shown else None
        asked = next(filter(None, fixture.lineup))
        return [(asked, "" if share is None else f"scored {share:.0%}")]
    if match and is_shown:
        results = {
            seat.number: f"scored {seat.reward:z.3g}"
            if len(names) == 1
            else _OUTCOMES[seat.outcome]
            for seat in match.seats.all()
            if seat.outcome
        }
    return [(name, results.get(number, "")) for number, name in enumerate(names)]
