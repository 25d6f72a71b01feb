"""Results as CSV and transcripts as JSON lines, in chunks of a bounded size.

No cursor or transaction is open between two chunks, so any thread may ask for the next.
"""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from operator import itemgetter
from typing import Any

from arena_games import catalog
from leaderboard.models import Ladder, Result
from matches.models import Match, Matches
from matches.records import sizes, transcripts, unrated_results
from matches.records.private_prompts import ANYBODY, Audience
from matches.records.selection import Selection

COLUMNS = (
    *("match_id", "game", "ended_at", "seat", "player", "kind", "team", "role", "rank", "reward"),
    *("outcome", "counted", "at_fault", "witnessed", "moves", "invalid_moves", "seconds", "cost"),
    *("outdated", "rated"),
)
MATCHES_A_BATCH = 200
BYTES_A_CHUNK = 2**20

_OF_A_RESULT = COLUMNS[:-2]
_LOOKUPS = {"player": "player__name", "kind": "player__kind"}
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
"""Prefixes that a spreadsheet runs as a formula. Our escape is escaped too, to be reversible."""


def results_csv(selection: Selection, among: Matches | None = None) -> Iterator[bytes]:
    """Write a row for each seat of the selected matches. `among` defaults to the public ones."""
    yield as_csv([COLUMNS])
    archives = set(Ladder.objects.filter(is_archive=True).values_list("pk", flat=True))
    lookups = [_LOOKUPS.get(column, column) for column in _OF_A_RESULT]
    matches = _ended(among).only(
        *("game", "rules_version", "ladder", "rated", "status", "ended_at"),
        *("last_move", "worker_seats"),
    )
    for batch in selection.batches(matches, MATCHES_A_BATCH):
        last_cells = {
            each.pk: (has_old_rules(each) or each.ladder_id in archives, each.rated)
            for each in batch
        }
        stored = Result.objects.filter(match_id__in=last_cells).order_by("match_id", "seat")
        unrated = unrated_results.of_matches([each for each in batch if not each.rated])
        rows = [*stored.values_list(*lookups), *map(itemgetter(*_OF_A_RESULT), unrated)]
        yield as_csv((*row, *last_cells[row[0]]) for row in sorted(rows, key=itemgetter(0)))


def has_old_rules(match: Match) -> bool:
    """Return whether a match was scored by rules that do not compare with today's."""
    game = catalog.games().get(match.game)
    return game is not None and match.rules_version < game.oldest_comparable_version


def transcripts_jsonl(
    selection: Selection,
    among: Matches | None = None,
    edit: Callable[[dict[str, Any]], dict[str, Any]] = lambda record: record,
    audience: Audience = ANYBODY,
) -> Iterator[bytes]:
    for matches in _in_groups(selection, among):
        yield from _in_chunks(_json_lines(map(edit, transcripts.for_export(matches, audience))))


def one_match(match: Match) -> Iterator[bytes]:
    """Yield `transcripts.for_public` as chunks of JSON, for a match too large to hold in memory."""
    yield from _in_chunks(_piece_by_piece(transcripts.for_public(match, lazily=True), "moves"))


def transcripts_of(
    selection: Selection, among: Matches, audience: Audience = ANYBODY
) -> Iterator[dict[str, Any]]:
    """Yield the transcript of each selected match, for the exports that are made from those."""
    for matches in _in_groups(selection, among):
        yield from transcripts.for_export(matches, audience)


def json_lines(records: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return _in_chunks(f"{_json(record)}\n" for record in records)


def _in_groups(selection: Selection, among: Matches | None) -> Iterator[list[Match]]:
    for batch in selection.batches(_ended(among), MATCHES_A_BATCH):
        yield from sizes.in_groups(batch)


def _json_lines(matches: Iterable[dict[str, Any]]) -> Iterator[str]:
    """Yield a JSON line for each match, a turn at a time, so that none is held whole as text."""
    for match in matches:
        yield from _piece_by_piece(match, "turns")


def _piece_by_piece(match: dict[str, Any], key: str) -> Iterator[str]:
    items = match.pop(key)
    yield f'{_json(match)[:-1]},"{key}":['
    for number, item in enumerate(items):
        yield f"{',' if number else ''}{_json(item)}"
    yield "]}\n"


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=datetime.isoformat)


def _in_chunks(pieces: Iterable[str]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece.encode()
        if len(chunk) >= BYTES_A_CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _ended(among: Matches | None) -> Matches:
    return (Match.objects.public() if among is None else among).ended()


def as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
