"""Matches as a data set: three Parquet files with declared types, and a card."""

import glob
import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import duckdb
from django.template.loader import render_to_string

from matches.records import card_metadata

TABLES = {
    "matches": {
        "match_id": ("BIGINT", "Joins the three tables"),
        "game": ("VARCHAR", "The variant's id"),
        "rules_version": ("INTEGER", "With the game, seed, horizon and actions, it is the match"),
        "seed": ("BIGINT", ""),
        "horizon": ("INTEGER", "A run's limit on turns, or null"),
        "verdicts": (
            'STRUCT(move INTEGER, "action" VARCHAR, votes STRUCT(judge VARCHAR, "order" INTEGER[], '
            "answer VARCHAR, reason VARCHAR, attempts INTEGER, fault VARCHAR)[])[]",
            "In a judged game, the judges' moves, which are not among the turns",
        ),
        "fork_of": ("BIGINT", "For a fork, the match whose first moves it repeats"),
        "fork_after": ("INTEGER", "For a fork, how many moves those are"),
        "ladder": ("VARCHAR", ""),
        "status": ("VARCHAR", "`finished` or `void`"),
        "rated": ("BOOLEAN", ""),
        "clean": ("BOOLEAN", "No seat left or ran out of time"),
        "reason": ("VARCHAR", "How it ended"),
        "created_at": ("TIMESTAMPTZ", ""),
        "ended_at": ("TIMESTAMPTZ", ""),
    },
    "seats": {
        "match_id": ("BIGINT", ""),
        "game": ("VARCHAR", ""),
        "seat": ("INTEGER", "From 0"),
        "player": ("VARCHAR", ""),
        "kind": ("VARCHAR", "`human`, `remote`, `hosted`, `bot`, or a run's `variant`"),
        "team": ("INTEGER", ""),
        "role": ("VARCHAR", "Null in a game without roles"),
        "reward": ("DOUBLE", "Null in a void match"),
        "outcome": ("VARCHAR", "`win`, `draw`, `loss`, or `none` in a position. Null if void"),
        "left": ("VARCHAR", "Why it stopped playing, or null"),
    },
    "turns": {
        "match_id": ("BIGINT", ""),
        "game": ("VARCHAR", ""),
        "move": ("INTEGER", "From 1, over all seats"),
        "seat": ("INTEGER", ""),
        "player": ("VARCHAR", ""),
        "observation": (
            'STRUCT(sender INTEGER, "text" VARCHAR, "type" INTEGER)[]',
            "What was new to the seat. Sender -1 is the game",
        ),
        "messages": (
            'STRUCT("role" VARCHAR, "content" VARCHAR)[]',
            "Exactly what a model was sent. Null where the site built no prompt",
        ),
        "prompt_withheld": ("BOOLEAN", "`messages` lacks what the model's owner keeps private"),
        "reply": ("VARCHAR", "What the seat sent"),
        "reasoning": ("VARCHAR", "What an endpoint returned beside the reply, or null"),
        "action": ("VARCHAR", "What was read from the reply"),
        "invalid": ("VARCHAR", "`unreadable`, `illegal`, `cut_off` or null"),
        "stand_in": ("BOOLEAN", "A bot moved for a seat that had left, or in a seeded opening"),
        "seconds": ("DOUBLE", ""),
        "prompt_tokens": ("INTEGER", ""),
        "completion_tokens": ("INTEGER", ""),
        "cost": ("DOUBLE", "In USD, or null"),
        "model_version": ("VARCHAR", "As the provider reported it"),
        "prompt_truncated": ("BOOLEAN", "The model's server seems to have cut the prompt"),
        "reward": ("DOUBLE", "The seat's, at the end of the match"),
        "outcome": ("VARCHAR", "The seat's"),
    },
}
"""Each column's DuckDB type, and its meaning for the card."""

_ROWS_A_GROUP = 2048
"""The smallest row group that DuckDB writes. A reader holds a whole one, and prompts are large."""
_LEAST_OBJECT_BYTES = 2**24


def write(transcripts: Iterable[dict[str, Any]], folder: Path, source: str) -> Counter[str]:
    """Write the Parquet files and their card to `folder`, and return each table's number of rows.

    `source` says on the card which matches these are.
    """
    folder.mkdir(parents=True, exist_ok=True)
    rows, games, longest = Counter[str](), Counter[tuple[str, int]](), _LEAST_OBJECT_BYTES
    # Beside the output: the system's temporary folder may be small, or in memory.
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        with ExitStack() as stack:
            files = {each: stack.enter_context((scratch / each).open("w")) for each in TABLES}
            for match in transcripts:
                games[match["game"], match["rules_version"]] += 1
                for table, row in _rows(match):
                    kept = {column: row[column] for column in TABLES[table]}
                    line = json.dumps(kept, default=datetime.isoformat)
                    longest = max(longest, files[table].write(f"{line}\n"))
                    rows[table] += 1
        for table in TABLES:
            _convert(scratch / table, longest).replace(folder / f"{table}.parquet")
    loadable = [_described(folder, table) for table in reversed(TABLES) if rows[table]]
    context = {
        "front_matter": card_metadata.front_matter("Arena matches", loadable),
        "example": "turns" if rows["turns"] else "seats",
        "source": source,
        "tables": [(table, rows[table], columns) for table, columns in TABLES.items()],
        "games": sorted(games.items()),
        "version": metadata.version("arena-server"),
    }
    (folder / "README.md").write_text(render_to_string("matches/card.md", context), "utf-8")
    return rows


def _described(folder: Path, table: str) -> card_metadata.Table:
    name = f"{table}.parquet"
    with (folder / name).open("rb") as file:
        return card_metadata.Table(table, name, hashlib.file_digest(file, "sha256").hexdigest())


def _rows(match: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    where = {"match_id": match["id"], "game": match["game"]}
    yield "matches", match | where
    for seat in match["seats"]:
        yield "seats", seat | where | {"player": seat["name"]}
    for turn in match["turns"]:
        seat = match["seats"][turn["seat"]]
        lines = [
            {"sender": by, "text": text, "type": kind} for by, text, kind in turn["observation"]
        ]
        more = {"player": seat["name"], "outcome": seat["outcome"]}
        yield "turns", turn | where | more | {"observation": lines}


def _convert(lines: Path, longest: int) -> Path:
    types = {column: kind for column, (kind, _) in TABLES[lines.name].items()}
    made = lines.with_suffix(".parquet")
    settings: dict[str, Any] = {"autoinstall_known_extensions": False, "threads": 1}
    try:
        with duckdb.connect(config=settings | {"temp_directory": str(lines.parent)}) as database:
            database.execute("SET enable_progress_bar = false")
            table = database.read_json(
                glob.escape(str(lines)),
                columns=types,
                format="newline_delimited",
                maximum_object_size=longest + 1,
            )
            table.write_parquet(str(made), compression="zstd", row_group_size=_ROWS_A_GROUP)
    except duckdb.IOException as error:
        raise OSError(None, str(error)) from None
    return made
