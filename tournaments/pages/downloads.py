"""A run's files: its report for whoever sees it, and its records for its owner."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from arena_lib import limits, site_address, streaming
from matches.pages import drawings, game_files
from matches.records import exports, sft
from matches.records.private_prompts import Audience
from matches.records.selection import Selection
from tournaments import deal_secrecy
from tournaments.analysis import formats
from tournaments.models import Run
from tournaments.publishing import (
    Role,
    managed_runs,
    role_in,
    shown_matches,
    shown_report,
    visible_runs,
)
from tournaments.records import logs, manifests

REPORTS = {
    "md": "Markdown",
    "csv": "CSV",
    "latex": "LaTeX",
    "json": "JSON",
    "svg": "SVG",
    "pdf": "PDF",
    "png": "PNG",
}
_RECORDS = {
    "results.csv": ("Results", "text/csv; charset=utf-8"),
    "transcripts.jsonl": ("Transcripts", "application/x-ndjson"),
    "sft.jsonl": ("Training examples", "application/x-ndjson"),
    "dataset.zip": ("Parquet data set", "application/zip"),
    "games.pgn": ("Chess games", "application/x-chess-pgn"),
    "manifest.json": ("Manifest", "application/json"),
    "log.duckdb": ("DuckDB log", "application/octet-stream"),
}
_BUILT_WHOLE = ("dataset.zip", "log.duckdb")
_CHUNK_BYTES = 2**20


def records_of(run: Run, role: Role) -> dict[str, str]:
    """Return the title of each record that somebody in this role can download now, by its name."""
    if role == Role.VISITOR:
        return {}
    games = set(shown_matches(run, role).order_by().values_list("game", flat=True).distinct())
    formats_of_games = {each.extension for each in map(drawings.download_of, games) if each}
    is_offered = {
        "sft.jsonl": bool(games) and any(v.get("model") or v.get("agent") for v in run.variants),
        "games.pgn": "pgn" in formats_of_games,
        "manifest.json": True,
        # The log has every event, and so the deals of unfinished matches.
        "log.duckdb": role == Role.ADMIN or deal_secrecy.is_over(run),
    }
    return {name: title for name, (title, _) in _RECORDS.items() if is_offered.get(name, games)}


@never_cache
def report(request: HttpRequest, run_id: int, form: str) -> HttpResponse:
    """Send the report. It is the same for every reader, so that an owner can pass it on."""
    run = get_object_or_404(visible_runs(request.user), pk=run_id)
    if form not in REPORTS:
        raise Http404
    shown = shown_report(run, formats.whole_report(run), Role.VISITOR)
    if form in formats.FIGURES and (why := limits.FIGURES.refusal(limits.address_of(request))):
        return render(request, "429.html", {"why": why}, status=429)
    name = f"run-{run.pk}.{form.replace('latex', 'tex')}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(formats.render(shown, form), formats.CONTENT_TYPES[form], headers=headers)


@never_cache
def record(request: HttpRequest, run_id: int, name: str) -> HttpResponseBase:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    if name not in records_of(run, role := role_in(run, request.user)):
        raise Http404
    if name in _BUILT_WHOLE and (why := limits.RUN_FILES.refusal(request.user.pk)):
        return render(request, "429.html", {"why": why}, status=429)
    chunks = _chunks(run, name, role, Audience.of(request.user))
    return streaming.response(request, chunks, _RECORDS[name][1], name=f"run-{run.pk}-{name}")


def _chunks(run: Run, name: str, role: Role, audience: Audience) -> Iterator[bytes]:
    matches, every = shown_matches(run, role), Selection.read()
    transcripts = exports.transcripts_of(every, matches, audience)
    match name:
        case "results.csv":
            yield from exports.results_csv(every, matches)
        case "transcripts.jsonl":
            yield from exports.transcripts_jsonl(every, matches, audience=audience)
        case "sft.jsonl":
            yield from exports.json_lines(sft.Examples((), None, "valid", "both").of(transcripts))
        case "games.pgn":
            yield from game_files.export(every, matches, "pgn", site_address.known())
        case "manifest.json":
            yield formats.render(manifests.of_run(run), "json")
        case "log.duckdb":
            with tempfile.TemporaryDirectory() as scratch:
                yield from _read(logs.write_log(run, Path(scratch), manifests.of_run(run)))
        case "dataset.zip":
            from matches.records import parquet  # DuckDB is slow to import.

            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch) / "dataset"
                parquet.write(transcripts, folder, f"The matches of run {run.pk}")
                yield from _read(Path(shutil.make_archive(str(folder), "zip", folder)))


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")
