"""JSON as a table: an array of objects, or one object after another."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from leaderboard.files.duckdb_tables import JsonLinesTable
from leaderboard.files.saved_table import BadFile, Cells, Fit, Table, heading_key

Record = dict[str, Any]
Records = Callable[[], Iterator[tuple[int, Record]]]
"""A function that iterates over a file's objects from the start, with the line of each."""

SAMPLE = 1000
"""How many objects are read to collect the keys that become the headings."""
_DEPTH = 4
_COMMENT = r"(?:#|//).*"
_GAP = re.compile(rf"(?:[\s,]|{_COMMENT})*+")
START = re.compile(rf"(?:\s|{_COMMENT})*+(?:\[(?:\s|{_COMMENT})*+(?:\{{|\]\s*$)|\{{\s*[\"'}}])")


class Number(str):
    """A JSON number as it was written, since 1.10 may be a name."""


_decode = json.JSONDecoder(
    parse_int=Number, parse_float=Number, parse_constant=lambda _: None, strict=False
).raw_decode


class JsonTable(Table):
    """A table of JSON objects. Nested keys are joined with dots, as in `white.name`."""

    def __init__(self, records: Records, text: str = "") -> None:
        self.records, self.text = records, text
        sample = list(islice(records(), SAMPLE))
        keys = [
            key for _, record in sample for key, value in flat(record) if _cell(value) is not None
        ]
        self.headings = list({heading_key(key): key for key in reversed(keys)}.values())[::-1]
        self.line = sample[0][0] if sample else 1

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Cells]]:
        for line, record in self.records():
            cells = tuple(map(record.get, columns))
            if not all(isinstance(cell, str) for cell in cells):
                values = {heading_key(key): value for key, value in flat(record)}
                cells = tuple(_cell(values.get(heading_key(column))) for column in columns)
                if None in cells:
                    column = columns[cells.index(None)]
                    raise BadFile(f"line {line}: {column} must be text or a number")
            yield line, cells  # type: ignore[misc]

    def distinct_rows(self, columns: Sequence[str]) -> Iterable[tuple[int, int, Cells]]:
        if self.text.startswith("{"):
            with suppress(BadFile):  # The objects are then read one by one, with their lines.
                return list(JsonLinesTable(self.text, self.headings).distinct_rows(columns))
        return super().distinct_rows(columns)

    def inner_tables(self) -> dict[str, "JsonTable"]:
        """Return the arrays of objects in a file that is one object, by their keys."""
        outer = [record for _, record in islice(self.records(), 2)]
        tables = {}
        for key, value in flat(outer[0]) if len(outer) == 1 else ():
            if value and isinstance(value, list) and all(isinstance(v, dict) for v in value):
                name = re.escape(key.rpartition(".")[2])
                for found in re.finditer(rf'"{name}"\s*:\s*(?=\[)', self.text):
                    with suppress(json.JSONDecodeError):
                        if _decode(self.text, found.end())[0] == value:
                            tables[key] = JsonTable(partial(_array, self.text, found.end()))
                            break
        return tables


def open_json(text: str, fit: Fit) -> JsonTable:
    table = JsonTable(partial(_objects, text), text)
    outer = [record for _, record in islice(table.records(), 2)]
    if not outer:
        raise BadFile("the file has no results")
    if len(outer) == 1 and fit(list(outer[0])) == 1 and (rows := _from_columns(outer[0])):
        return JsonTable(lambda: ((table.line, row) for row in rows))
    return table


def flat(record: Record, prefix: str = "", depth: int = _DEPTH) -> Iterator[tuple[str, Any]]:
    """Yield every key and value, and those of the objects inside."""
    for key, value in record.items():
        yield prefix + key, value
        if isinstance(value, dict) and depth > 1:
            yield from flat(value, f"{prefix}{key}.", depth - 1)


def _cell(value: Any) -> str | None:
    """Return a value as text, or None if it is no cell. Two numbers are a score, such as 2-1."""
    if isinstance(value, list) and list(map(type, value)) == [Number, Number]:
        return "-".join(value)
    return None if isinstance(value, list | dict) else "" if value is None else str(value)


def _from_columns(columns: Record) -> list[Record]:
    """Return the rows of an object that holds a column under each key, as pandas writes it."""
    if not all(isinstance(each, list | dict) for each in columns.values()):
        return []
    lists = [list(each.values()) if isinstance(each, dict) else each for each in columns.values()]
    if len(set(map(len, lists))) > 1 or any(isinstance(v, dict) for each in lists for v in each):
        return []
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def _array(text: str, start: int) -> Iterator[tuple[int, Record]]:
    return _objects(text, start, one_array=True)


def _objects(text: str, position: int = 0, one_array: bool = False) -> Iterator[tuple[int, Record]]:
    """Yield the objects from this position on, whether or not they are in arrays."""
    line, counted, in_array = 1, 0, False
    while (gap := _GAP.match(text, position)) and (position := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if text[position] == "[]"[in_array]:
            if in_array and one_array:
                return
            position, in_array = position + 1, not in_array
            continue
        try:
            value, position = _decode(text, position)
        except json.JSONDecodeError as error:
            raise BadFile(
                f"line {line}: not valid JSON ({error.msg}{_where(error, line)})"
            ) from None
        except RecursionError:
            raise BadFile(f"line {line}: the JSON is nested too deeply") from None
        if not isinstance(value, dict):
            raise BadFile(f"line {line}: expected a JSON object")
        yield line, value
    if in_array:
        raise BadFile(f"line {line}: the JSON array is not closed; is the file cut short?")


def _where(error: json.JSONDecodeError, start: int) -> str:
    return f", found on line {error.lineno}" if error.lineno > start else ""
