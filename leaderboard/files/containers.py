"""Unpacking gzip files and Excel workbooks."""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing

from leaderboard.files.saved_table import BadFile


def gunzipped(data: bytes, most: int) -> bytes:
    """Decompress at most `most` + 1 bytes, so that the caller can detect an oversized file."""
    try:
        with gzip.open(io.BytesIO(data)) as file:
            return file.read(most + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(f"the gzip file is damaged or cut short ({error})") from None


def sheets_as_csv(data: bytes, most: int) -> Iterator[str]:
    """Yield each sheet as CSV text, whose line numbers are the sheet's row numbers."""
    import openpyxl  # Slow to import.

    too_large = BadFile(f"the workbook unpacks to over {most // 10**6} MB")
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > most:
            raise too_large
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        with closing(workbook):
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # Some programs write wrong dimensions.
                text = io.StringIO()
                writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
                for row in sheet.iter_rows(values_only=True):
                    most -= writer.writerow(map(_on_one_line, row))
                    if most < 0:  # A few bytes can repeat a long text, or skip many cells.
                        raise too_large
                yield text.getvalue()
    except BadFile:
        raise
    except Exception:  # The zip and XML readers raise many kinds of error on a damaged file.
        raise BadFile("this is a zip file, but no .xlsx workbook that can be read") from None


def _on_one_line(value: object) -> str:
    return "" if value is None else " ".join(str(value).splitlines())
