"""`/tournaments/difference/`: whether two evaluations differ."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from arena_lib import limits
from leaderboard.pages.axes import Axis
from tournaments.analysis import comparing
from tournaments.analysis.cells import Table
from tournaments.analysis.tables import Report
from tournaments.models import Run, RunKind, RunStatus
from tournaments.publishing import visible_runs

LISTED = 100
"""How many evaluations the form offers: this many of the visitor's own, and of the newest.

The URL may name any other.
"""
_SIDES = ("first", "second")


@never_cache
def difference(request: HttpRequest) -> HttpResponse:
    visible = visible_runs(request.user)
    first, second = chosen = [_chosen(visible, request.GET.get(side)) for side in _SIDES]
    context: dict[str, Any] = {
        "sides": list(zip(_SIDES, chosen, strict=True)),
        "choices": _choices(visible, request.user.pk, [run for run in chosen if run]),
    }
    if first and first == second:
        context["refusal"] = "Choose two different evaluations."
    elif first and second:
        if why := limits.COMPARISONS.refusal(limits.address_of(request)):
            return render(request, "429.html", {"why": why}, status=429)
        try:
            found = comparing.compare(first, second)
        except comparing.NotComparableError as error:
            context["refusal"] = str(error)
        else:
            table = comparing.table(found)
            context |= {"comparison": found, "table": table, "plot": _plot(found, table)}
    return render(request, "tournaments/difference.html", context)


def _chosen(visible: QuerySet[Run], number: str | None) -> Run | None:
    if not number:
        return None
    if not (number.isdecimal() and len(number) < 19):
        raise Http404
    return get_object_or_404(visible, pk=number)


def _choices(visible: QuerySet[Run], owner: int | None, chosen: list[Run]) -> list[tuple[int, str]]:
    ended = visible.filter(kind=RunKind.EVALUATE).exclude(status=RunStatus.RUNNING)
    rows = ended.order_by("-id").values_list("pk", "label", "profile__profiles__0__name")
    listed = [*rows.filter(owner=owner or 0)[:LISTED], *rows[:LISTED]]
    listed += visible.filter(pk__in=[run.pk for run in chosen]).values_list(
        "pk", "label", "profile__profiles__0__name"
    )
    return list({pk: f"Run {pk}: {name} on {label}" for pk, label, name in listed}.items())


def _plot(comparison: Report, table: Table) -> dict[str, Any]:
    spans = [row["difference"] for row in (*comparison["games"], comparison)]
    scale = 1 if comparison["unit"] == "elo" else 100
    points = [[scale * span[key] for key in ("low", "value", "high")] for span in spans]
    axis = Axis.over([0, *(point for each in points for point in each)])
    bars = [
        {"name": name, "figures": f"{value} ({within})", "drawing": axis.interval(*each)}
        for (name, _, _, value, within, *_), each in zip(table.rows, points, strict=True)
    ]
    return {"axis": axis, "bars": bars}
