import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from arena_lib.terminal import printable
from leaderboard.citing import board_file
from leaderboard.files.saved_table import MAX_BYTES, BadFile
from leaderboard.maths import elo
from leaderboard.rules import METHOD, UNLINKED, how_the_method_differs


class Command(BaseCommand):
    help = "Work a cited board out again from its data."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="as downloaded from the cited board's page")
        parser.add_argument("--json", action="store_true", help="print JSON, not a table")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            with open(file, "rb") as opened:
                cited = board_file.read(opened.read(MAX_BYTES + 1))
        except OSError as error:
            raise CommandError(f"{printable(file)}: {error.strerror}") from None
        except BadFile as error:
            raise CommandError(printable(f"{file}: {error}")) from None
        stored = cited.table if cited.method != METHOD else None
        rows = cited.standings() if stored is None else [row.model_dump() for row in stored]
        note = _about_the_method(cited)
        if options["json"]:
            method = METHOD if stored is None else cited.method
            about = {"filters": cited.filters, "method": method, "note": note or None}
            self.stdout.write(json.dumps({"items": rows} | about))
            return
        filters = ", ".join(f"{name}={value}" for name, value in cited.filters.items())
        notes = [filters and f"Only the rows that fit: {printable(filters)}", note]
        self.stdout.write("\n\n".join(filter(None, [*_shown(cited, rows), *notes])))


def _about_the_method(cited: board_file.BoardFile) -> str:
    if cited.method == METHOD:
        return ""
    shown = (
        f"The file holds no table, so this one is worked out from its results by method {METHOD}, "
        "and may not be the one that was cited."
        if cited.table is None
        else "This is its table as it was cited."
    )
    made = f"It was made by Arena {printable(cited.arena_version)}, with method {cited.method}."
    return f"{made} {shown} {how_the_method_differs(cited.method)}"


def _shown(cited: board_file.BoardFile, rows: list[dict[str, Any]]) -> list[str]:
    """Return the table and what its numbers mean. An older board also has those that were cited."""
    as_cited = {"Rating": "rating", "Low": "low", "High": "high"}
    if any(row[key] is None for row in rows for key in elo.KEYS):
        return [_table(rows, as_cited)]
    columns = dict(zip(("Elo", "Low", "High"), elo.KEYS, strict=True))
    notes = ["Elo points above the random bot, with the 95% interval of that lead."]
    if not all(row.get("anchored") for row in rows):
        notes.append("* No match links it to the random bot, so 0 is the average of its group.")
    if cited.marks:
        levels = ", ".join(f"{printable(name)} has {points:.0f}" for name, points in cited.marks)
        notes.append(f"{levels}.")
    if cited.marks is None:
        columns |= {"Cited": "rating", "from": "low", "to": "high"}
        unit = "log-odds" if cited.board in cited.results else "chances out of 100"
        notes.append(f"It was cited in {unit}, with intervals for comparing its players.")
    return [_table(rows, columns), "\n".join(notes)]


def _table(rows: list[dict[str, Any]], columns: dict[str, str]) -> str:
    headings = " ".join(f"{heading:>8}" for heading in columns)
    lines = [f"{'Rank':>11} {headings} {'Matches':>8}  Player"]
    for before, row in zip([None, *rows], rows, strict=False):
        if before and before["section"] != row["section"]:
            lines.append("")
        rank = row["rank"] or ("not linked" if row["section"] == UNLINKED else "provisional")
        figures = " ".join(
            f"{row[key]:z8.{0 if key in elo.KEYS else 2}f}" for key in columns.values()
        )
        mark = " *" * ("Elo" in columns and not row.get("anchored"))
        lines.append(f"{rank:>11} {figures} {row['games']:8}  {printable(row['name'])}{mark}")
    return "\n".join(lines)
