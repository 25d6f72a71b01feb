"""A run's events, prompts and manifest as one DuckDB file, which can be queried without Arena."""

import itertools
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db.models import QuerySet
from pydantic_core import to_json

from matches.models import SentPrompt
from matches.records.sent_prompts import LatestTexts
from tournaments.models import Event, Run

SCHEMA_VERSION = 1
LABEL_LENGTH = 50
"""The most letters of a label in a file name. At four bytes each, it fits the usual 255."""

_encoded = json.JSONEncoder(ensure_ascii=False).encode
_COLUMNS = {
    "run_id": "BIGINT",
    "seq": "BIGINT",
    "agent_id": "VARCHAR",
    "t": "INTEGER",
    "kind": "VARCHAR",
    "payload_json": "JSON",
    "ts": "TIMESTAMP",  # In UTC. Reading a TIMESTAMPTZ from Python would need pytz.
    "schema_version": "INTEGER",
}
_PROMPT_COLUMNS = {
    "match_id": "BIGINT",
    "move": "INTEGER",
    "agent_id": "VARCHAR",
    "messages_json": "JSON",
}


def records(events: QuerySet[Event]) -> Iterator[dict[str, Any]]:
    """Yield the events as the records that both the log and the stream give."""
    rows = events.values_list("run_id", "seq", "agent_id", "t", "kind", "payload", "ts")
    for *head, payload, ts in rows.iterator():
        values = (*head, payload_text(payload), ts.isoformat(), SCHEMA_VERSION)
        yield dict(zip(_COLUMNS, values, strict=True))


def payload_text(payload: object) -> str:
    """Return a payload as JSON text, with any lone surrogate replaced.

    A model may send half of a surrogate pair, which DuckDB would refuse.
    """
    return _encoded(payload).encode(errors="replace").decode()


def write_log(run: Run, folder: Path, manifest: Mapping[str, Any] = {}) -> Path:
    """Write the run's DuckDB log under `folder`, and return its path.

    The file appears whole or not at all, and is named for the local time of writing.
    """
    now = datetime.now()
    day = folder / "logs" / "arena" / f"{now:%Y-%m-%d}"
    day.mkdir(parents=True, exist_ok=True)
    label = re.sub(r"[^\w.]+", "-", run.label)[:LABEL_LENGTH].strip("-.") or "run"
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=day) as drafts:
        draft = Path(drafts) / "draft"
        _fill(draft, run, manifest)
        names = (f"{label}{f'-{n}' * (n > 1)}-{now:%H%M%S}.duckdb" for n in itertools.count(1))
        return next(day / name for name in names if _claim(draft, day / name))


def _fill(database: Path, run: Run, manifest: Mapping[str, Any]) -> None:
    """Create a DuckDB file with the run's events, prompts and manifest.

    Rows go through a file, which loads hundreds of times quicker than inserts from Python.
    """
    import duckdb  # A web process needs only `records`.

    # Built elsewhere, because DuckDB misreads a [, * or ? in a folder's name.
    with tempfile.TemporaryDirectory() as scratch:
        lines, built = Path(scratch) / "rows.jsonl", Path(scratch) / "log.duckdb"
        tables = {
            "events": (_COLUMNS, records(run.events.all())),
            "prompts": (_PROMPT_COLUMNS, _prompts(run)),
        }
        with duckdb.connect(built, config={"autoinstall_known_extensions": False}) as log:
            log.execute("SET enable_progress_bar = false")
            for table, (kinds, rows) in tables.items():
                with lines.open("wb") as file:
                    file.writelines(to_json(row) + b"\n" for row in rows)
                columns = ", ".join(f"{name} {kind}" for name, kind in kinds.items())
                log.execute(f"CREATE TABLE {table} ({columns})")
                log.execute(
                    f"INSERT INTO {table} "
                    "FROM read_json(?, format = 'newline_delimited', columns = ?)",
                    [
                        str(lines),
                        {name: kind.replace("JSON", "VARCHAR") for name, kind in kinds.items()},
                    ],
                )
            log.execute("CREATE TABLE manifest (manifest_json JSON)")
            log.execute("INSERT INTO manifest VALUES (?)", [payload_text(manifest)])
            log.execute("CHECKPOINT")
        shutil.move(built, database)


def _prompts(run: Run) -> Iterator[dict[str, Any]]:
    for fixture in run.fixtures.exclude(match=None):
        texts = LatestTexts()
        for stored in SentPrompt.objects.filter(match=fixture.match_id):
            text = texts.add(stored)
            values = (stored.match_id, stored.move_number, fixture.lineup[stored.seat], text)
            yield dict(zip(_PROMPT_COLUMNS, values, strict=True))


def _claim(draft: Path, path: Path) -> bool:
    """Give the draft this path, or return False if the path is taken.

    It makes a hard link, which unlike a rename fails when the name is taken.
    """
    try:
        os.link(draft, path)
    except OSError:
        if os.path.lexists(path):
            return False
        draft.rename(path)  # This file system has no links.
    return True
