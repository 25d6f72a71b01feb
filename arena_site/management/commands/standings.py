import json
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from arena_lib.terminal import printable
from competitions.standings import data_files
from competitions.standings.contest import Contest, Row, agree
from leaderboard.files.saved_table import BadFile
from leaderboard.rules import METHOD, how_the_method_differs


class Command(BaseCommand):
    help = "Work a competition's standings out again from its data set, and check them."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the data set, zipped or unpacked")
        parser.add_argument("--json", action="store_true", help="print JSON, not tables")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            tables = [(contest, _rows_of(contest)) for contest in data_files.read(file)]
        except BadFile as error:
            raise CommandError(printable(f"{file}: {error}")) from None
        differing = [_title(each) for each, rows in tables if not agree(rows, each.as_published())]
        others = {fit.method for each, _ in tables for fit in each.fits} - {METHOD}
        for method in sorted(others):
            self.stderr.write(
                f"Tables of method {method} are shown as they were published, and not fitted "
                f"again. {how_the_method_differs(method)}"
            )
        if options["json"]:
            listed = [
                {
                    "phase": each.phase,
                    "track": each.track,
                    "items": [row.model_dump() for row in rows],
                }
                for each, rows in tables
            ]
            self.stdout.write(json.dumps({"as_published": not differing, "tables": listed}))
        else:
            self.stdout.write("\n\n".join(_table(contest, rows) for contest, rows in tables))
            self.stdout.write("\nThese are the published standings." * (not differing))
        if differing:
            raise CommandError(f"These differ from the published standings: {'; '.join(differing)}")


def _rows_of(contest: Contest) -> list[Row]:
    """Return a table's rows fitted again, or as published if another rating method made them."""
    is_todays = all(fit.method == METHOD for fit in contest.fits)
    return contest.standings() if is_todays else contest.as_published()


def _title(contest: Contest) -> str:
    return printable(f"{contest.phase}, {contest.track}")


def _table(contest: Contest, rows: list[Row]) -> str:
    lines = [_title(contest)]
    for division in sorted({row.division for row in rows}):
        own = sorted((row for row in rows if row.division == division), key=lambda r: not r.rank)
        lines += (_by_points if contest.scheduled else _by_rating)(own, division or "Entry")
    return "\n".join(map(printable, lines))


def _by_rating(rows: list[Row], title: str) -> Iterator[str]:
    yield f"{'Rank':>5} {'Could be':>9} {'Elo':>7} {'Low':>6} {'High':>6} {'Matches':>8}  {title}"
    for row in rows:
        could_be = f"{row.best_rank} to {row.worst_rank}" if row.tied else ""
        ends = row.elo, row.elo_low, row.elo_high
        points, low, high = ("" if end is None else round(end) for end in ends)
        figures = f"{points:>7} {low:>6} {high:>6} {row.matches:8}"
        yield f"{row.rank or 'short':>5} {could_be:>9} {figures}  {row.name} ({row.team})"


def _by_points(rows: list[Row], title: str) -> Iterator[str]:
    yield f"{'Place':>5} {'Points':>7} {'Won':>5} {'Drawn':>6} {'Lost':>5} {'Forfeits':>9}  {title}"
    for row, next_row in zip_longest(rows, rows[1:]):
        figures = f"{row.points:7g} {row.wins:5} {row.draws:6} {row.losses:5} {row.forfeits:9}"
        lead = f". {row.lead_in_words(next_row)}" if next_row else ""
        yield f"{row.rank:>5} {figures}  {row.name} ({row.team}){lead}"
