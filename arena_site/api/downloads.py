"""The exports, streamed. Under ASGI, Django would buffer all of a synchronous iterator."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router

from arena_site.api.parameters import ExportFilters
from matches.records import exports

router = Router(tags=["Exports"])

CSV, JSON_LINES = "text/csv; charset=utf-8", "application/x-ndjson; charset=utf-8"

_fetcher = ThreadPoolExecutor(1, "export")
"""All downloads share one thread and database connection, so that they cannot starve moves."""


@router.get("/export/results.csv")
def results_csv(request: HttpRequest, filters: Query[ExportFilters]) -> StreamingHttpResponse:
    """CSV, with a row for every seat of each rated match that the filters select."""
    return attachment(exports.results_csv(filters.selection()), "results.csv", CSV)


@router.get("/export/transcripts.jsonl")
def transcripts_jsonl(request: HttpRequest, filters: Query[ExportFilters]) -> StreamingHttpResponse:
    """A line of JSON for each ended match, with every turn's observation and reply."""
    chunks = exports.transcripts_jsonl(filters.selection())
    return attachment(chunks, "transcripts.jsonl", JSON_LINES)


def attachment(chunks: Iterator[bytes], name: str, media_type: str) -> StreamingHttpResponse:
    connection.close()  # Otherwise the request holds a connection until the download ends.
    return StreamingHttpResponse(
        _streamed(chunks),
        content_type=media_type,
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


async def _streamed(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    loop = asyncio.get_running_loop()
    while (chunk := await loop.run_in_executor(_fetcher, _fetch, chunks)) is not None:
        yield chunk


def _fetch(chunks: Iterator[bytes]) -> bytes | None:
    try:
        return next(chunks, None)
    finally:
        connection.close()
