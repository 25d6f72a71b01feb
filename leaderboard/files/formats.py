"""Opening a file as a table. Its content tells its format, and its name is never used."""

import re

from arena_games import text_files
from leaderboard.files import containers, json_tables, pgn
from leaderboard.files.duckdb_tables import CsvTable, ParquetTable
from leaderboard.files.saved_table import BadFile, Fit, Table

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def open_table(data: bytes, fit: Fit, most: int) -> Table:
    """Open CSV, xlsx, Parquet, JSON or PGN. A packed file may unpack to `most` bytes."""
    if data.startswith(b"\x1f\x8b") and len(data := containers.gunzipped(data, most)) > most:
        raise BadFile(f"the file unpacks to over {most // 10**6} MB")
    if data.startswith(b"PAR1"):
        return ParquetTable(data)
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return open_spreadsheet(data, fit, most)
    text = _text(data)
    if json_tables.START.match(text):
        return json_tables.open_json(text, fit)
    table = CsvTable(text, fit, most)
    # A CSV file may have games in its cells, so its header comes first.
    return pgn.PgnTable(text) if fit(table.headings) < 1 and pgn.is_pgn(text) else table


def open_spreadsheet(data: bytes, fit: Fit, most: int) -> Table:
    """Open CSV, or the one sheet of a workbook that has the columns."""
    if data.startswith(_OLD_EXCEL):
        raise BadFile("this is an old or locked Excel workbook; save it as .xlsx or CSV")
    if not data.startswith(_ZIP):
        return CsvTable(_text(data), fit, most)
    texts = containers.sheets_as_csv(data, most)
    sheets = [CsvTable(text, fit, most) for text in texts if text.strip()]
    if not sheets:
        raise BadFile("the file is empty")
    if (complete := sum(fit(sheet.headings) >= 1 for sheet in sheets)) > 1:
        raise BadFile(f"{complete} sheets have the columns; keep one, or join them")
    return max(sheets, key=lambda sheet: fit(sheet.headings))


def _text(data: bytes) -> str:
    try:
        text = text_files.decode(data)
    except text_files.NotTextError as error:
        raise BadFile(f"line {error.line}: {error}") from None
    # Files that were joined keep their byte order marks and DOS's end marks.
    text = text.replace("\ufeff", "").replace("\x1a", "").rstrip("\0")
    if text.lstrip().startswith("```"):
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    if not text or text.isspace():
        raise BadFile("the file is empty")
    return text
