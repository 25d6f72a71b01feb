"""Citing a board: the form's target, the permanent page, and its data."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from agents.models import Player
from arena_lib import limits, moments
from leaderboard import tasks
from leaderboard.citing import bibtex, snapshots
from leaderboard.citing.board_file import RANK_KEYS
from leaderboard.levels import Mark
from leaderboard.maths import elo
from leaderboard.maths.ranks import Ranks
from leaderboard.models import Snapshot, Standing
from leaderboard.pages import scales
from leaderboard.pages.board import PAGE_SIZE, leaders
from leaderboard.pages.filters import Filters
from leaderboard.pages.rows import groups_in, tables


@require_POST
def cite(request: HttpRequest) -> HttpResponse:
    filters = Filters(request.GET)
    shown, on_rows = filters.listing(), filters.on_rows()
    try:
        if shown.live:
            raise snapshots.RefusedError("Live ratings cannot be cited. Choose the whole history.")
        typed = request.POST.get("date", "").strip()
        day = moments.read_day(typed) if typed else timezone.now().date()
        asker = limits.address_of(request)
        return redirect(snapshots.request(shown, on_rows, day, asker))
    except moments.MomentError:
        messages.error(request, "Give the date in the form 2026-01-31.")
    except snapshots.RefusedError as error:
        messages.error(request, str(error))
    return redirect(f"/leaderboard/?{shown.query_with(on_rows)}")


def snapshot(request: HttpRequest, key: str) -> HttpResponse:
    found = get_object_or_404(Snapshot.objects.defer("data").select_related("ladder"), pk=key)
    shown = snapshots.listing_of(found)
    context = {
        "snapshot": found,
        "shown": shown,
        "query": shown.query_with(found.filters or {}),
        "filters": Filters(found.filters or {}).in_words(),
        "bibtex": bibtex.entry(found, request.build_absolute_uri(request.path)),
    }
    if found.rows is None:
        tasks.offer_snapshot(found)
        return render(request, "leaderboard/snapshot.html", context, status=202)
    page = Paginator(found.rows, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = list(enumerate(page))
    ranks = {at: Ranks(*(row[key] for key in RANK_KEYS)) for at, row in rows if row["rank"]}
    standings = [_standing(at, row) for at, row in rows]
    marks = None if found.marks is None else [Mark(*mark) for mark in found.marks]
    scale = scales.of_cited_board(shown, standings, marks)
    groups = groups_in(row["section"] for row in found.rows)
    context |= {"page": page, "scale": scale}
    context["tables"] = tables(shown, scale, standings, ranks, groups)
    context["leaders"] = leaders(scale, standings)
    return render(request, "leaderboard/snapshot.html", context)


def data(request: HttpRequest, key: str) -> HttpResponse:
    found = get_object_or_404(Snapshot.objects.defer("rows"), pk=key, rows__isnull=False)
    headers = {"Content-Disposition": content_disposition_header(True, found.file_name)}
    return HttpResponse(bytes(found.data), "application/gzip", headers=headers)


def _standing(number: int, row: dict[str, Any]) -> Standing:
    """Return a cited row as an unsaved `Standing`, with the name that the player had then."""
    figures = {key: value for key, value in row.items() if key not in RANK_KEYS + elo.KEYS}
    player = Player(pk=number, **{key: figures.pop(key) for key in ("name", "slug", "kind")})
    return Standing(player=player, **figures)
