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

from matches.models import Status
from tournaments.models import Run
from tournaments.pages.publishing import set_published, visible_runs

LISTED_RUNS = 20
LISTED_MATCHES = 50
ROW_PIXELS = 44


@dataclass(frozen=True)
class Bar:
    """An interval. Its ends and its dot are in percent of the plot's width."""

    name: str
    figures: str
    left: str
    dot: str
    right: str
    top: int


@dataclass(frozen=True)
class Plot:
    bars: list[Bar]
    least: str
    most: str
    height: int


@never_cache
def runs(request: HttpRequest) -> HttpResponse:
    listed = visible_runs(staff=request.user.is_staff).defer("profile").order_by("-id")
    page = Paginator(listed, LISTED_RUNS).get_page(request.GET.get("page"))
    context = {"page": page, "live": any(each.is_live for each in page)}
    return render(request, "tournaments/runs.html", context)


@never_cache
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(visible_runs(staff=request.user.is_staff), pk=run_id)
    report, fixtures = run.report, run.fixtures.select_related("match")
    context = {
        "run": run,
        "report": report,
        "error_rate": "" if (rate := report.get("error_rate")) is None else f"{rate:.1%}",
        "progress": run.fixtures.aggregate(
            total=Count("id"), done=Count("id", filter=Q(match__status=Status.FINISHED))
        ),
        "ratings": _plot(report.get("ratings"), "name", "rating"),
        "scores": _plot(report.get("scores"), "game", "score", extent=(0, 1)),
        "wins": list(zip(report.get("names") or [], report.get("wins") or [], strict=False)),
        "page": Paginator(fixtures, LISTED_MATCHES).get_page(request.GET.get("page")),
    }
    return render(request, "tournaments/run.html", context)


@require_POST
def publish(request: HttpRequest, run_id: int) -> HttpResponse:
    if not request.user.is_staff:
        raise Http404
    run = get_object_or_404(Run, pk=run_id)
    if (wanted := request.POST.get("published")) not in ("0", "1"):
        return HttpResponseBadRequest("published must be 1 or 0.")
    set_published(run, wanted == "1")
    return redirect(run)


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
    every = [point for _, points in estimates for point in points]
    least, most = extent or (min(every), max(every))
    if least == most:
        least, most = least - 1, most + 1
    form = "z.0f" if max(-least, most) >= 100 else "z.2f"
    bars = []
    for row, (label, (low, middle, high)) in enumerate(estimates):
        left, dot, right = (
            f"{2 + 96 * (at - least) / (most - least):.1f}" for at in (low, middle, high)
        )
        figures = f"{middle:{form}} ({low:{form}} to {high:{form}})"
        bars.append(Bar(label, figures, left, dot, right, row * ROW_PIXELS))
    return Plot(bars, f"{least:{form}}", f"{most:{form}}", len(bars) * ROW_PIXELS)
