"""The rows of a table in a file, however a spreadsheet or a script saved it."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TextIO

from arena_games import text_files
from leaderboard.files import containers
from leaderboard.files.row_blocks import Block, Blocks, Rows, batches, in_blocks

Columns = tuple[str, ...]
Record = dict[str, Any]

MAX_BYTES = 500_000_000
DELIMITERS = ",;\t|"
NAME_THEM = "--help says how to name other columns"
HEADER_LINES = 50
# Text is parsed in blocks of about this many characters, whose cells fit the processor's cache.
BLOCK = 16_000
BLANK = re.compile(r"[\s\ufeff\x1a]*")
COMMENT = r"(?:#|//).*"
BETWEEN_OBJECTS = re.compile(rf"(?:[\s\ufeff\x1a,]|{COMMENT})*+")
JSON_START = re.compile(rf"(?:\s|{COMMENT})*+(?:(?P<array>\[)\s*(?=\{{|\]\s*$)|(?=\{{\s*[\"'}}]))")
# Numbers stay as written, since 1.10 may be a name.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).raw_decode


class BadFile(ValueError):
    """Its message is one line, for the person who gave us the file."""


def read_table(
    data: bytes, forms: Iterable[Columns], most: int = MAX_BYTES
) -> tuple[Columns, Rows]:
    """The first of `forms` whose columns the file has, and its rows in those columns.

    A compressed file may unpack to `most` bytes.
    """
    form, blocks = read_blocks(data, forms, most)
    return form, (row for block in blocks for row in block.rows())


def read_blocks(data: bytes, forms: Iterable[Columns], most: int) -> tuple[Columns, Blocks]:
    """As `read_table`, with the rows in blocks."""
    if data.startswith(b"\x1f\x8b") and len(data := containers.gunzipped(data, most)) > most:
        raise BadFile(f"the file unpacks to over {most // 10**6} MB")
    if data.startswith(b"PAR1"):
        return _read_parquet(containers.Parquet(data), list(forms))
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(containers.sheets_as_csv(data, most), list(forms))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile("this is an old or locked Excel workbook; save it as .xlsx or CSV")
    try:
        text = text_files.decode(data).rstrip("\x1a")
    except text_files.NotTextError as error:
        raise BadFile(f"line {error.line}: {error}") from None
    if text.lstrip().startswith("```"):
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    if BLANK.fullmatch(text):
        raise BadFile("the file is empty")
    if JSON_START.match(text):
        return _read_json(text, list(forms))
    return _read_csv(text, list(forms))


def _read_parquet(file: containers.Parquet, forms: list[Columns]) -> tuple[Columns, Blocks]:
    headings = file.headings()
    form = _closest(forms, headings)
    rows = file.rows([headings[at] for at in _places(form, headings, 1)])
    return form, in_blocks(enumerate(rows, 1), range(len(form)))


def _read_workbook(sheets: Iterable[str], forms: list[Columns]) -> tuple[Columns, Blocks]:
    """The one sheet that holds results."""
    tables, faults = [], []
    for sheet in sheets:
        try:
            tables.append(_read_csv(sheet, forms))
        except BadFile as fault:
            faults.append(fault)
    if len(tables) > 1:
        raise BadFile(f"{len(tables)} sheets hold results; keep one, or join them")
    if not tables:
        raise faults[0] if faults else BadFile("the file is empty")
    return tables[0]


def _closest(forms: list[Columns], headings: Collection[str]) -> Columns:
    return min(forms, key=lambda form: len(_missing(form, headings)) / len(form))


@lru_cache(4096)
def _column(heading: str) -> str:
    return re.sub(r"[\s_-]+", "", heading.replace("\ufeff", "").casefold())


def _missing(form: Columns, headings: Iterable[str]) -> list[str]:
    present = set(map(_column, headings))
    return [name for name in form if _column(name) not in present]


def _places(form: Columns, headings: list[str], line: int) -> list[int]:
    if missing := _missing(form, headings):
        advice = f"; {NAME_THEM}" if line == 1 else ""
        raise BadFile(f"line {line}: missing {', '.join(missing)}{advice}")
    columns = list(map(_column, headings))
    for name in form:
        if columns.count(_column(name)) > 1:
            raise BadFile(f"line {line}: there are two {name} columns")
    return [columns.index(_column(name)) for name in form]


def _read_csv(text: str, forms: list[Columns]) -> tuple[Columns, Blocks]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    # A StringIO would take four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    nearest: tuple[int, int, Columns, list[str]] = (0, 1, forms[0], [])
    for number, line in enumerate(islice(lines, HEADER_LINES), 1):
        for delimiter in DELIMITERS:
            headings = next(csv.reader([line[:20_000]], delimiter=delimiter, skipinitialspace=True))
            for form in forms:
                missing = _missing(form, headings)
                if not missing:
                    return form, _csv_blocks(lines, delimiter, form, headings, number)
                if (len(form) - len(missing), -len(missing)) > (nearest[0], -len(nearest[3])):
                    nearest = len(form) - len(missing), number, form, missing
    found, number, form, missing = nearest
    if found:
        raise BadFile(f"line {number}: the header lacks {', '.join(missing)}; {NAME_THEM}")
    raise BadFile(f"line 1: found no header with columns such as {', '.join(form)}; {NAME_THEM}")


def _csv_blocks(
    file: TextIO, delimiter: str, form: Columns, headings: list[str], header_line: int
) -> Blocks:
    places = _places(form, headings, header_line)
    least, last = max(places) + 1, places[-1]
    width = max(place for place, heading in enumerate(headings, 1) if heading.strip())
    line, heading = header_line + 1, headings[last]

    def parsed(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
        """Reads on in the file if a quoted cell is still open at the end of `lines`."""
        nonlocal line
        reader = csv.reader(
            chain(lines, file), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        start, end = line, line + len(lines)
        try:
            for row in reader:
                plain = len(row) == width and row[last].strip() and row[last] != heading
                if plain or ("".join(row).strip() and _missing(form, row)):
                    if not plain and (len(row) < least or "".join(row[width:]).strip()):
                        raise BadFile(f"line {line}: {len(row)} cells, but the header has {width}")
                    yield line, row
                if (line := start + reader.line_num) >= end:
                    return
        except csv.Error as error:
            raise BadFile(f"line {line}: a quoted cell is not closed properly ({error})") from None

    while text := file.read(BLOCK) + file.readline():
        columns = _split(text, delimiter, width, places)
        # A blank row or a repeated header shows in any one column.
        if columns and all(cell.strip() and cell != heading for cell in set(columns[-1])):
            yield Block(range(line, line + len(columns[0])), columns)
            line += len(columns[0])
        else:
            yield from in_blocks(parsed(list(io.StringIO(text))), places)


def _split(text: str, delimiter: str, width: int, places: list[int]) -> list[list[str]] | None:
    """The columns at `places`, if every line has `width` cells with no quotes or padding."""
    if '"' in text or not text.endswith("\n"):
        return None
    # Each line break becomes a cell of its own, which shows where the rows end.
    marked = text.replace("\n", f"{delimiter}\n{delimiter}")
    if " " in text and f"{delimiter} " in delimiter + marked:
        return None
    cells, rows, step = marked.split(delimiter)[:-1], (len(marked) - len(text)) // 2, width + 1
    if len(cells) != rows * step or cells[width::step] != ["\n"] * rows:
        return None
    return [cells[place::step] for place in places]


def _read_json(text: str, forms: list[Columns]) -> tuple[Columns, Blocks]:
    objects = _objects(text)
    if (first := next(objects, None)) is None:
        raise BadFile("the file has no results")
    _, records = first
    form = _closest(forms, records[0])
    return form, _json_blocks(chain([first], objects), form)


def _objects(text: str) -> Iterator[tuple[Sequence[int], Sequence[Record]]]:
    """Batches of objects, with the line of each."""
    position, line = 0, 1
    # JSON lines parse twice as fast as an array as they do one by one.
    while text.startswith("{") and (stop := text.find("\n", position + BLOCK)) > 0:
        block = text[position:stop]
        try:
            values = _decode("[" + block.replace("\n", ",") + "]")[0]
        except (json.JSONDecodeError, RecursionError):
            break
        if len(values) != block.count("\n") + 1 or set(map(type, values)) != {dict}:
            break
        yield range(line, line + len(values)), values
        position, line = stop + 1, line + len(values)
    yield from batches(_each_object(text[position:].rstrip(), line))


def _each_object(text: str, line: int) -> Iterator[tuple[int, Record]]:
    """`text` is the rest of the file from `line` on."""
    start = JSON_START.match(text) if line == 1 else None
    in_array = bool(start and start["array"])
    position, previous = start.end() if start else 0, 0
    end = len(text) - (in_array and text.endswith("]"))
    while position < end:
        if text[position] != "{" and (gap := BETWEEN_OBJECTS.match(text, position)):
            position = gap.end()
            if position >= end:
                break
        line += text.count("\n", previous, position)
        previous = position
        try:
            value, position = _decode(text, position)
        except json.JSONDecodeError as error:
            raise BadFile(f"line {line}: not valid JSON ({error.msg})") from None
        except RecursionError:
            raise BadFile(f"line {line}: the JSON is nested too deeply") from None
        if not isinstance(value, dict):
            raise BadFile(f"line {line}: expected a JSON object")
        yield line, value
        position += text.startswith("\n", position)
    if in_array and not text.endswith("]"):
        raise BadFile(f"line {line}: the JSON array is not closed; is the file cut short?")


def _json_blocks(
    objects: Iterable[tuple[Sequence[int], Sequence[Record]]], form: Columns
) -> Blocks:
    for lines, records in objects:
        try:
            columns = [list(map(itemgetter(name), records)) for name in form]
            for column in columns:
                "".join(column)  # The quickest check that all are text.
        except (KeyError, TypeError):
            rows = _json_rows(zip(lines, records, strict=True), form)
            yield from in_blocks(rows, range(len(form)))
        else:
            yield Block(lines, columns)


def _json_rows(objects: Iterable[tuple[int, Record]], form: Columns) -> Rows:
    pick = itemgetter(*form)
    for line, record in objects:
        try:
            cells = pick(record)
            "".join(cells)
        except (KeyError, TypeError):
            values = list(record.values())
            cells = tuple(values[place] for place in _places(form, list(record), line))
            for name, cell in zip(form, cells, strict=True):
                if isinstance(cell, list | dict):
                    raise BadFile(f"line {line}: {name} must be text or a number") from None
            cells = tuple(str(cell) if isinstance(cell, str | bool) else "" for cell in cells)
        yield line, cells
