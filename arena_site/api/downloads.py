"""The API routes that stream results and transcripts as files."""

from django.http import HttpRequest, HttpResponseBase
from ninja import Query, Router

from arena_lib import streaming
from arena_site.api.parameters import ExportFilters, ResultFilters
from matches.records import exports
from matches.records.private_prompts import Audience

router = Router(tags=["Exports"])

CSV, JSON_LINES = "text/csv; charset=utf-8", "application/x-ndjson; charset=utf-8"


@router.get("/export/results.csv")
def results_csv(request: HttpRequest, filters: Query[ResultFilters]) -> HttpResponseBase:
    """CSV, with a row for every seat of each match that the filters select."""
    return streaming.response(
        request, exports.results_csv(filters.selection()), CSV, name="results.csv"
    )


@router.get("/export/transcripts.jsonl")
def transcripts_jsonl(request: HttpRequest, filters: Query[ExportFilters]) -> HttpResponseBase:
    """A line of JSON for each ended match, with every turn's observation and reply."""
    chunks = exports.transcripts_jsonl(filters.selection(), audience=Audience.of(request.user))
    return streaming.response(request, chunks, JSON_LINES, name="transcripts.jsonl")
