"""`/tournaments/` and `/tournaments/<id>/`: runs, live and afterwards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena_games.catalog import game_title
from arena_lib import limits
from leaderboard.pages.axes import Axis
from matches.models import Status, Visibility
from matches.reviews import tasks, working
from tournaments.analysis import exporting, formats, reports, tables
from tournaments.models import Fixture, Run, RunStatus
from tournaments.pages.publishing import (
    Role,
    managed_runs,
    may_be_published,
    role_in,
    set_published,
    shown_report,
    visible_runs,
)

LISTED_RUNS = 20
LISTED_MATCHES = 50
FILE_NAMES = {
    "md": "Markdown",
    "csv": "CSV",
    "latex": "LaTeX",
    "json": "JSON",
    "svg": "SVG",
    "pdf": "PDF",
}
_OUTCOMES = {"win": "won", "draw": "drew", "loss": "lost"}


@dataclass(frozen=True)
class Bar:
    name: str
    figures: str
    drawing: str


@dataclass(frozen=True)
class Plot:
    axis: Axis
    bars: list[Bar]


@never_cache
def runs(request: HttpRequest) -> HttpResponse:
    listed = visible_runs(request.user).defer("profile").order_by("-id")
    with_voids = Run.objects.filter(status=RunStatus.FINISHED, fixtures__match__status=Status.VOID)
    for each in with_voids.filter(pk__in=listed).distinct():
        reports.brought_up_to_date(each)  # It is marked as incomplete, and so is found only once.
    page = Paginator(listed, LISTED_RUNS).get_page(request.GET.get("page"))
    context = {"page": page, "live": any(each.is_live for each in page)}
    return render(request, "tournaments/runs.html", context)


@never_cache
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(visible_runs(request.user), pk=run_id)
    report = shown_report(run, formats.whole_report(run), role_in(run, request.user))
    unreviewed = list(working.unreviewed(exporting.matches_of(run)).values_list("pk", flat=True))
    tasks.ask_for(unreviewed[: tasks.BATCH])
    by_key = {table.key: table for table in tables.of_report(report)}
    fixtures = run.fixtures.select_related("match").prefetch_related("match__seats")
    page = Paginator(fixtures, LISTED_MATCHES).get_page(request.GET.get("page"))
    context = {
        "run": run,
        "report": report,
        "headline": tables.headline(report),
        "incompleteness": tables.incompleteness(report),
        "overall": by_key.pop("overall", None),
        "tables": [table for key, table in by_key.items() if "ratings" not in key],
        "unreviewed": len(unreviewed),
        "formats": FILE_NAMES,
        "may_be_published": may_be_published(run),
        "crashes": [(tables.crash_heading(c), c["traceback"]) for c in report.get("crashes", ())],
        "error_rate": "" if (rate := report.get("error_rate")) is None else f"{rate:.1%}",
        "progress": run.fixtures.aggregate(
            total=Count("id"), done=Count("id", filter=Q(match__status=Status.FINISHED))
        ),
        "ratings": _plot(report.get("ratings"), "name", "rating"),
        "game_ratings": _plot(report.get("game_ratings"), "game", "value"),
        "scores": _plot(report.get("scores"), "game", "score", extent=(0, 1)),
        "wins": list(zip(report.get("names") or [], report.get("wins") or [], strict=False)),
        "page": page,
        "fixtures": [(each, _seats(each, staff=request.user.is_staff)) for each in page],
    }
    return render(request, "tournaments/run.html", context)


@never_cache
def report_file(request: HttpRequest, run_id: int, form: str) -> HttpResponse:
    """The same for every reader, so it has nothing that is for admins only."""
    run = get_object_or_404(visible_runs(request.user), pk=run_id)
    if form not in FILE_NAMES:
        raise Http404
    report = shown_report(run, formats.whole_report(run), Role.VISITOR)
    if form in formats.FIGURES and (why := limits.FIGURES.refusal(limits.address_of(request))):
        return render(request, "429.html", {"why": why}, status=429)
    name = f"run-{run.pk}.{form.replace('latex', 'tex')}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(formats.render(report, form), formats.CONTENT_TYPES[form], headers=headers)


@require_POST
def publish(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    if (wanted := request.POST.get("published")) not in ("0", "1"):
        return HttpResponseBadRequest("published must be 1 or 0.")
    set_published(run, wanted == "1")
    return redirect(run)


def _seats(fixture: Fixture, *, staff: bool) -> list[tuple[str, str]]:
    """Who sat in each seat and, if this visitor may see the match, how it did."""
    names = [name or "house bot" for name in fixture.lineup]
    match, results = fixture.match, {}
    if match and (staff or match.visibility == Visibility.PUBLIC):
        results = {
            seat.number: f"scored {seat.reward:z.3g}"
            if len(names) == 1
            else _OUTCOMES[seat.outcome]
            for seat in match.seats.all()
            if seat.outcome
        }
    return [(name, results.get(number, "")) for number, name in enumerate(names)]


def _plot(
    rows: Sequence[Mapping[str, Any]] | None,
    name: str,
    value: str,
    extent: tuple[float, float] | None = None,
) -> Plot | None:
    estimates = [(row[name], (row["low"], row[value], row["high"])) for row in rows or []]
    estimates = [(label, points) for label, points in estimates if None not in points]
    if not estimates:
        return None
    axis = Axis.over(extent or (point for _, points in estimates for point in points))
    form = "z.0f" if max(-axis.least, axis.most) >= 100 else "z.2f"
    bars = []
    for label, (low, middle, high) in estimates:
        figures = f"{middle:{form}} ({low:{form}} to {high:{form}})"
        title = game_title(label) if name == "game" else label
        bars.append(Bar(title, figures, axis.interval(low, middle, high)))
    return Plot(axis, bars)
