"""Reading an organiser's list of teams from CSV or a workbook."""

from collections.abc import Sequence
from typing import IO, NamedTuple

from competitions.models import RefusedError
from leaderboard.files import cells
from leaderboard.files.formats import open_spreadsheet
from leaderboard.files.saved_table import BadFile, heading_key

MAX_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 10_000_000

_NAMES = ("teamname", "team", "teams", "groupname", "name", "names", "group", "student")
"""The headings that mark the column of team names, in order of preference."""
_DIVISION = "division"


class ListedTeam(NamedTuple):
    line: int
    name: str
    division: str = ""


def read(file: IO[bytes]) -> list[ListedTeam]:
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise RefusedError(f"A list of teams can have {MAX_BYTES // 10**6} MB.")
    try:
        table = open_spreadsheet(data, _fit, MAX_UNPACKED_BYTES)
        if not (columns := _columns(table.headings)):
            raise BadFile("line 1: found no header; put a row above the teams that says: name")
        rows = [ListedTeam(line, *map(_text, row)) for line, row in table.rows(columns)]
    except BadFile as error:
        raise RefusedError(f"No team was added.\n{error}.") from None
    # What was taken for the header may be a title, such as Teams.
    if rows and len(table.headings) == 1 and heading_key(rows[0].name) in _NAMES:
        del rows[0]
    if not rows:
        raise RefusedError("The list has no teams under its header.")
    return rows


def _text(cell: str) -> str:
    return cells.unescaped(cells.tidied(cell))


def _columns(headings: Sequence[str]) -> list[str]:
    keys = set(map(heading_key, headings))
    names = [name for name in _NAMES if name in keys][:1]
    return [*names, _DIVISION] if names and _DIVISION in keys else names


def _fit(headings: Sequence[str]) -> float:
    """Score a row as the list's header.

    A row of several columns scores higher, since a single heading may be the title above it.
    """
    return 1 + (len(headings) > 1) if _columns(headings) else 0
