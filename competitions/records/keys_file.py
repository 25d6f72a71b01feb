"""The file that gives an organiser the keys of new teams."""

import io
from collections.abc import Iterable

from competitions.models import Team
from matches.records.exports import as_csv

COLUMNS = ("name", "division", "key")

Keys = Iterable[tuple[Team, str]]


def csv_of(keys: Keys) -> bytes:
    data = as_csv(_rows(keys))
    # Excel takes a file with no byte order mark for Windows-1252.
    return data if data.isascii() else "\ufeff".encode() + data


def workbook_of(keys: Keys) -> bytes:
    """Return an xlsx file whose cells are all text, so that =1+1 and 007 stay as they are."""
    import openpyxl  # Slow to import.

    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    for number, row in enumerate(_rows(keys), 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, text)
            cell.data_type, cell.number_format = "s", "@"
    for letter, width in zip("ABC", (30, 16, 50), strict=True):
        sheet.column_dimensions[letter].width = width
    workbook.save(saved)
    return saved.getvalue()


def _rows(keys: Keys) -> list[tuple[str, str, str]]:
    return [COLUMNS, *((team.name, team.division, key) for team, key in keys)]
