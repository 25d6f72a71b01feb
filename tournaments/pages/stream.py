"""`/events`: a run's events as server-sent events, live or past."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    JsonResponse,
    StreamingHttpResponse,
)
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from matches.processes.hub import Update, hub
from tournaments.publishing import Role, role_in, shown_payloads, visible_runs
from tournaments.records.logs import payload_text, records

BATCH_EVENTS = 500
POLL_SECONDS = 1.0
"""How often a stream polls. Without Redis, a command's announcements do not reach this process."""
KEEP_ALIVE_SECONDS = 15.0
"""How often a silent stream sends a comment. Proxies commonly drop one after a silent minute."""

_fetcher = ThreadPoolExecutor(1, "events")
"""The one thread that queries for every stream.

So any number of streams use one database connection, and leave room for moves.
"""


@dataclass(frozen=True)
class _Batch:
    frames: list[str]
    next_seq: int
    live: bool


@never_cache
@require_GET
def events(request: HttpRequest) -> HttpResponseBase:
    last_seen = request.headers.get("Last-Event-ID")
    try:
        run_id = _whole_number("run_id", request.GET.get("run_id", ""))
        seq = _whole_number("from_seq", request.GET.get("from_seq") or "0")
        if last_seen:  # A browser reconnects to the same address, so this outranks from_seq.
            seq = _whole_number("Last-Event-ID", last_seen) + 1
    except ValueError as error:
        return JsonResponse({"detail": str(error)}, status=400)
    run = visible_runs(request.user).filter(pk=run_id).first()
    if run is None:
        detail = f"There is no run {run_id}, or it is not published. /tournaments/ lists the runs."
        return JsonResponse({"detail": detail}, status=404)
    if last_seen and run.is_at_rest and not run.events.filter(seq__gte=seq).exists():
        return HttpResponse(status=204)  # This is what stops an EventSource from reconnecting.
    connection.close()  # The request would keep its own until the stream ends.
    return StreamingHttpResponse(
        _follow(run_id, seq, request.user),
        content_type="text/event-stream; charset=utf-8",
        headers={"X-Accel-Buffering": "no"},
    )


def _whole_number(name: str, text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise ValueError(f"{name} must be a whole number, as in /events?run_id=1&from_seq=1.")
    return int(text)


async def _follow(run_id: int, seq: int, user: Any) -> AsyncIterator[str]:
    loop, news = asyncio.get_running_loop(), asyncio.Event()

    def wake(version: int, update: Update | None) -> None:
        news.set()

    hub.listen(("run", run_id), wake)
    try:
        keep_alive_at = 0.0  # At once, because the headers go out only with the first bytes.
        while True:
            news.clear()
            batch = await loop.run_in_executor(_fetcher, _fetch, run_id, seq, user)
            seq = batch.next_seq
            if batch.frames or (batch.live and time.monotonic() >= keep_alive_at):
                yield "".join(batch.frames) or ": keep-alive\n\n"
                keep_alive_at = time.monotonic() + KEEP_ALIVE_SECONDS
            if len(batch.frames) == BATCH_EVENTS:
                continue
            if not batch.live:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), POLL_SECONDS)
    finally:
        hub.forget(("run", run_id), wake)


def _fetch(run_id: int, seq: int, user: Any) -> _Batch:
    try:
        run = visible_runs(user).defer("profile", "report").filter(pk=run_id).first()
        if run is None:
            return _Batch([], seq, live=False)
        # Before the events, or a run that ends in between would lose its last.
        live = not run.is_at_rest
        frames, found = [], list(records(run.events.filter(seq__gte=seq)[:BATCH_EVENTS]))
        if (role := role_in(run, user)) != Role.ADMIN:
            whole = [(record["kind"], json.loads(record["payload_json"])) for record in found]
            for record, payload in zip(found, shown_payloads(run, whole, role), strict=True):
                record["payload_json"] = payload_text(payload)
        for record in found:
            frames.append(f"id: {record['seq']}\ndata: {json.dumps(record)}\n\n")
            seq = record["seq"] + 1
        return _Batch(frames, seq, live)
    finally:
        connection.close()
