"""Files that are not plain text: gzip, Excel workbooks and Parquet."""

import csv
import gzip
import io
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

MAX_ROWS = 20_000_000
"""The limit for a Parquet file, in which a few bytes can encode any number of rows."""


class UnreadableError(ValueError):
    pass


def gunzipped(data: bytes, most: int) -> bytes:
    """Decompress at most `most` + 1 bytes, so that the caller can detect an oversized file."""
    try:
        with gzip.open(io.BytesIO(data)) as file:
            return file.read(most + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(f"the gzip file is damaged or cut short ({error})") from None


def sheets_as_csv(data: bytes, most: int) -> Iterator[str]:
    """Each sheet as CSV text, whose line numbers are the sheet's row numbers."""
    import openpyxl  # Slow to import.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > most:
            raise UnreadableError(f"the workbook unpacks to over {most // 10**6} MB")
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        with closing(workbook):
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # Some programs write wrong dimensions.
                text = io.StringIO()
                csv.writer(text, lineterminator="\n").writerows(sheet.iter_rows(values_only=True))
                yield text.getvalue()
    except UnreadableError:
        raise
    except Exception:  # The zip and XML readers raise many kinds of error on a damaged file.
        raise UnreadableError(
            "this is a zip file, but no .xlsx workbook that can be read"
        ) from None


class Parquet:
    def __init__(self, data: bytes) -> None:
        self._data = data

    def headings(self) -> list[str]:
        with self._opened() as table:
            return list(table.columns)

    def rows(self, headings: Sequence[str]) -> Iterator[tuple[str, ...]]:
        quoted = ('"' + heading.replace('"', '""') + '"' for heading in headings)
        with self._opened() as table:
            if table.count("*").fetchall()[0][0] > MAX_ROWS:
                raise UnreadableError(f"the file has more than {MAX_ROWS:,} rows")
            chosen = table.project(", ".join(f"coalesce({name}::VARCHAR, '')" for name in quoted))
            yield from chosen.iter_rows()

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        import duckdb  # Slow to import.

        with (
            tempfile.TemporaryDirectory() as folder,
            duckdb.connect(config={"autoinstall_known_extensions": False}) as database,
        ):
            (path := Path(folder, "results.parquet")).write_bytes(self._data)
            database.execute("SET enable_progress_bar = false")
            try:
                yield database.read_parquet(str(path))
            except duckdb.Error:
                raise UnreadableError("the Parquet file is damaged or cut short") from None
