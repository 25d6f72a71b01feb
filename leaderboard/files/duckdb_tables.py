"""The tables that DuckDB reads: CSV, Parquet, and JSON Lines that are regular.

DuckDB's sniffer is not used. It takes a title for the header, and drops the rows above one that
has an extra cell. So the header is found by its headings, and the reader is told the dialect.
"""

import csv
import glob
import re
import tempfile
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leaderboard.files.saved_table import BadFile, Cells, Fit, Table, heading_key

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Database

HEADER_LINES = 50
MAX_COLUMNS = 5000
MAX_ROW_BYTES = 16_000_000
MAX_ROWS = 20_000_000
"""The most rows in a Parquet file, in which a few bytes can encode any number of them."""

_DELIMITERS = ",;\t|"
_UNCLOSED = "a quoted cell is not closed properly"
_OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


class DuckDbTable(Table):
    data: bytes
    format: str

    @abstractmethod
    def _load(self, database: "Database", path: str, places: list[int]) -> None:
        """Create the table `loaded`, with `line` and a column `cN` for each N in `places`."""

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Cells]]:
        query = "SELECT line, {} FROM loaded"
        return ((row[0], row[1:]) for row in self._select(query, columns))

    def distinct_rows(self, columns: Sequence[str]) -> Iterator[tuple[int, int, Cells]]:
        query = "SELECT min(line), count(*), {} FROM loaded GROUP BY ALL ORDER BY 1"
        return ((row[0], row[1], row[2:]) for row in self._select(query, columns))

    def _select(self, query: str, columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        places = list(map(self.place, columns))
        with self._opened() as (database, path):
            self._load(database, path, sorted(set(places)))
            database.execute(query.format(", ".join(f"coalesce(c{at}, '')" for at in places)))
            while batch := database.fetchmany(10_000):
                yield from batch

    @contextmanager
    def _opened(self) -> Iterator[tuple["Database", str]]:
        """Yield a DuckDB connection and the path of a copy of the file.

        The connection can reach no other file, and no network.
        """
        import duckdb  # Slow to import.

        with (
            tempfile.TemporaryDirectory() as folder,
            duckdb.connect(config={**_OFFLINE, "temp_directory": folder}) as database,
        ):
            (path := Path(folder, "table")).write_bytes(self.data)
            pattern = glob.escape(str(path))
            database.execute("SET allowed_paths = ?", [[str(path), pattern]])
            database.execute("SET enable_external_access = false; SET enable_progress_bar = false")
            try:
                yield database, pattern
            except duckdb.Error as error:
                cause = str(error).splitlines()[0].replace(str(path), "")
                raise BadFile(
                    f"the {self.format} file is damaged or cut short ({cause[:200]})"
                ) from None


class ParquetTable(DuckDbTable):
    format = "Parquet"
    _SOURCE = "read_parquet($1, hive_partitioning = false)"

    def __init__(self, data: bytes) -> None:
        self.data = data
        with self._opened() as (database, path):
            self.headings = [
                row[0] for row in _all(database, f"DESCRIBE FROM {self._SOURCE}", path)
            ]
            if _all(database, f"SELECT count(*) FROM {self._SOURCE}", path)[0][0] > MAX_ROWS:
                raise BadFile(f"the file has more than {MAX_ROWS:,} rows")

    def _load(self, database: "Database", path: str, places: list[int]) -> None:
        cells = ", ".join(f"#{at + 1}::VARCHAR AS c{at}" for at in places)
        _keep(database, f"SELECT row_number() OVER () AS line, {cells} FROM {self._SOURCE}", path)


class JsonLinesTable(DuckDbTable):
    """Reads a flat object on each line, and raises `BadFile` if it cannot do so exactly.

    DuckDB knows no line numbers here, skips no comments, and turns the name 1.10 into 1.1.
    """

    format = "JSON"

    def __init__(self, text: str, headings: Sequence[str]) -> None:
        self.data, self.headings = text.rstrip().encode(), headings

    def _load(self, database: "Database", path: str, places: list[int]) -> None:
        names = ", ".join(f"c{at}" for at in places)
        _keep(
            database,
            f"""SELECT row_number() OVER () AS line, * FROM read_json(
                $1, columns = $2, format = 'newline_delimited', hive_partitioning = false
            ) AS _({names})""",
            path,
            {self.headings[at]: "VARCHAR" for at in places},
        )
        cells = " UNION ".join(f"SELECT DISTINCT c{at} AS cell FROM loaded" for at in places)
        inexact = r"cell IS NULL OR regexp_matches(cell, '^[\[{]|^-?\d+[.e][\de+-]+$')"
        lines = _all(database, "SELECT count(*) FROM loaded")[0][0]
        if lines != self.data.count(b"\n") + 1 or _all(database, f"FROM ({cells}) WHERE {inexact}"):
            raise BadFile("the objects are not regular")


class CsvTable(DuckDbTable):
    format = "CSV"

    def __init__(self, text: str, fit: Fit, most_cells: int) -> None:
        """Take for the header the first line that fits best, with any delimiter."""
        top = [line[0] for line in islice(re.finditer(r".*\n?", text), HEADER_LINES)]
        headers = (
            (number, delimiter, _cells_of(line, delimiter))
            for number, line in enumerate(top, 1)
            for delimiter in _DELIMITERS
        )
        self.line, self._delimiter, self.headings = max(headers, key=lambda each: fit(each[2]))
        self.has_decimal_points = self._delimiter == ","
        self._body, self._most_cells = text[sum(map(len, top[: self.line])) :], most_cells

    def _select(self, query: str, columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        self._tidy()
        if self._lines * len(self.headings) > self._most_cells:
            raise BadFile(f"the table has more than {self._most_cells:,} cells")
        header, keys = tuple(map(heading_key, columns)), set(map(heading_key, self.headings))
        for row in super()._select(query, columns):
            if heading_key(row[-len(columns)]) in keys:
                cells = tuple(map(heading_key, row[-len(columns) :]))
                if cells == header:
                    continue
                if len(columns) > 1 and len(keys.intersection(cells)) == len(columns):
                    raise BadFile(
                        f"line {row[0]}: a second header has the columns in another order"
                    )
            yield row

    def _tidy(self) -> None:
        """Take out the padding that DuckDB refuses, and keep it from skipping empty lines."""
        body, delimiter = self._body.rstrip() + "\n", self._delimiter
        if len(self.headings) == 1:
            # With no second column, a comma is part of the text, and may be saved without quotes.
            body, self._delimiter = re.sub(r"(?<![,;\t])[,;\t]++\n", "\n", body), "\x1f"
        if " \n" in body or f"{delimiter}\n" in body:
            body = re.sub(f"(?<![ {delimiter}])[ {delimiter}]++\n", "\n", body)
        if '  "' in body:
            body = re.sub(f'(?<![^\n{delimiter}])  ++"', ' "', body)
        # The last, blank line is lost if a quote is left open, which is how that is noticed.
        body = f"\n{body} \n".replace("\n\n", "\n \n").replace("\n\n", "\n \n")[1:]
        self.data, self._lines = body.encode(), body.count("\n")

    def _load(self, database: "Database", path: str, places: list[int]) -> None:
        names = [f"c{at}" for at in range(len(self.headings))]
        longest = min(len(self.data) + 99, MAX_ROW_BYTES)
        # A quoted cell may go on over several lines. Without quotes, the rows need no counting.
        has_quotes = b'"' in self.data
        height = "1 + strlen(whole) - strlen(replace(whole, chr(10), ''))" if has_quotes else "1"
        above = "sum(height) OVER (ROWS UNBOUNDED PRECEDING) - height" if has_quotes else "rowid"
        database.execute(
            f"""CREATE TABLE parsed AS
            SELECT {", ".join(f"c{at}" for at in places)}, {height} AS height,
                regexp_full_match(whole, '[\\s\\xa0]*|[\\s:]*---[\\s:-]*') AS is_blank
            FROM (SELECT *, concat({", ".join(names)}) AS whole FROM read_csv(
                $1, columns = $2, delim = $3, max_line_size = $4, buffer_size = $4, parallel = $5,
                quote = '"', escape = '"', auto_detect = false, header = false,
                null_padding = true, store_rejects = true, hive_partitioning = false
            ))""",
            [
                path,
                dict.fromkeys(names, "VARCHAR"),
                self._delimiter,
                longest,
                not has_quotes,
            ],
        )
        numbered = f"(SELECT ({self.line + 1} + {above})::BIGINT AS line, * FROM parsed)"
        database.execute(f"CREATE VIEW loaded AS FROM {numbered} WHERE NOT is_blank")
        rejected = "SELECT line_byte_position, error_type FROM reject_errors ORDER BY 1 LIMIT 1"
        for start, kind in _all(database, rejected):
            line = self.line + 1 + self.data.count(b"\n", 0, start)
            causes = {
                "TOO MANY COLUMNS": f"there are more cells than the header's {len(names)}",
                "LINE SIZE OVER MAXIMUM": f"a row is over {longest // 10**6} MB, or {_UNCLOSED}",
            }
            raise BadFile(f"line {line}: {causes.get(kind, _UNCLOSED)}")
        # DuckDB reports nothing if the file ends inside quotes, and drops the rest of it.
        if _all(database, "SELECT sum(height) FROM parsed") != [(self._lines,)]:
            before = self.data.replace(b'""', b"").rpartition(b'"')[0]
            line = self.line + 1 + before.count(b"\n")
            raise BadFile(f"line {line}: {_UNCLOSED}")


def _cells_of(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells[:MAX_COLUMNS]]


def _keep(database: "Database", query: str, *parameters: object) -> None:
    database.execute(f"CREATE TABLE loaded AS {query}", parameters)


def _all(database: "Database", query: str, *parameters: object) -> list[tuple[Any, ...]]:
    return database.execute(query, parameters).fetchall()
