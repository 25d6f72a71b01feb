import json
import os
import sys
from argparse import ArgumentParser
from typing import Any

import numpy as np
from django.core.management import BaseCommand, CommandError

from arena_lib.terminal import printable
from leaderboard.files.rated import Options, Rated
from leaderboard.files.results_file import TOO_LARGE, rate_file
from leaderboard.files.saved_table import MAX_BYTES, BadFile
from leaderboard.files.winners import WAYS
from leaderboard.maths import elo
from leaderboard.maths.bradley_terry import PRIOR, rank_ranges

COLUMNS = {
    "first": "a duel's first player",
    "second": "its second player",
    "winner": "its winner, or a result such as 1-0",
    "first_score": "the first player's score",
    "second_score": "the second player's score",
    "match": "the match, in a file with a row for each player of each",
    "player": "that row's player",
    "rank": "its place, where lower is better",
    "score": "its points",
}
READINGS = {
    "winner_is": (
        list(WAYS),
        "what the winner's column holds. " + "; ".join(f"{k}: {v}" for k, v in WAYS.items()),
    ),
    "scores": (
        ["higher", "lower", "wins"],
        "the higher score wins (default), the lower does, or each is a number of games won",
    ),
    "empty": (
        ["tie", "loss", "skip"],
        "an empty winner is a tie, an empty score is a loss, or such matches are left out",
    ),
    "decimal": (["point", "comma"], "the decimal mark, where 1.234 could be either"),
}
PRIORS = (0.001, 1_000_000)
CAPTIONS = {
    True: "Elo points above the random bot, with the 95% interval of that lead.",
    False: "Elo points above the average player, with the 95% interval of that lead. "
    "No results link these players to a random bot.",
}


class Command(BaseCommand):
    help = "Fit Bradley-Terry ratings, with 95 percent intervals, to a file of results."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help="CSV, JSON, PGN, Parquet or xlsx, perhaps gzipped; - is standard input"
        )
        parser.add_argument(
            "--prior",
            type=float,
            default=PRIOR,
            help="each player's phantom wins and losses (default %(default)s; 0 for none)",
        )
        parser.add_argument("--game", help="rate only this game, in a file with a game column")
        parser.add_argument("--json", action="store_true", help="print JSON, not a table")
        named = parser.add_argument_group("columns, where their headings do not say what they are")
        for role, holds in COLUMNS.items():
            named.add_argument(f"--{role.replace('_', '-')}-column", metavar="HEADING", help=holds)
        settled = parser.add_argument_group("cells that can be read in two ways")
        for name, (choices, says) in READINGS.items():
            settled.add_argument(f"--{name.replace('_', '-')}", choices=choices, help=says)

    def handle(self, *args: Any, file: str, prior: float, **options: Any) -> None:
        if prior != 0 and not PRIORS[0] <= prior <= PRIORS[1]:
            raise CommandError(f"--prior must be 0, or from {PRIORS[0]} to {PRIORS[1]}.")
        columns = {role: name for role in COLUMNS if (name := options[f"{role}_column"])}
        readings = {name: options[name] for name in READINGS}
        try:
            rated = _rate(file, Options(prior, options["game"], columns, **readings))
        except OSError as error:
            raise CommandError(f"{printable(file)}: {error.strerror}") from None
        except (BadFile, ArithmeticError) as error:
            raise CommandError(f"{printable(file)}: {printable(str(error))}") from None
        for note in rated.notes:
            self.stderr.write(f"Note: {printable(note)}")
        rows, anchored = _rows(rated), rated.from_random_bot is not None
        if options["json"]:
            self.stdout.write(json.dumps({"ratings": rows, "anchored": anchored}))
        else:
            self.stdout.write(f"{_table(rows)}\n\n{CAPTIONS[anchored]}")


def _rate(path: str, options: Options) -> Rated:
    if path == "-":
        return rate_file(sys.stdin.buffer, options)
    if os.path.getsize(path) > MAX_BYTES:
        raise BadFile(TOO_LARGE)
    with open(path, "rb") as file:
        return rate_file(file, options)


def _rows(rated: Rated) -> list[dict[str, Any]]:
    fit, shown = rated.fit, rated.from_random_bot or rated.fit
    points = elo.POINTS * np.c_[shown.rating, shown.low, shown.high]
    best, worst = rank_ranges(fit.low[fit.connected], fit.high[fit.connected])
    ranges = dict(zip(np.flatnonzero(fit.connected), np.c_[best, worst].tolist(), strict=True))
    rows: list[dict[str, Any]] = [
        {
            "name": name,
            **dict(zip(elo.KEYS, map(_rounded, points[player].round(3)), strict=True)),
            "rating": _rounded(fit.rating[player]),
            "low": _rounded(fit.low[player]),
            "high": _rounded(fit.high[player]),
            "matches": int(rated.matches[player]),
            "rank_range": ranges.get(player),
            "connected": player in ranges,
        }
        for player, name in enumerate(rated.names)
    ]
    return sorted(rows, key=lambda row: (not row["connected"], -row["rating"], row["name"]))


def _rounded(value: float) -> float:
    """Round off the last digits, which depend on the order of addition, and turn -0.0 into 0.0."""
    return round(float(value), 6) or 0.0


def _table(rows: list[dict[str, Any]]) -> str:
    lines = [f"{'Rank':>9} {'Elo':>8} {'Low':>8} {'High':>8} {'Matches':>8}  Player"]
    for row in rows:
        if row["connected"]:
            rank = "-".join(map(str, sorted(set(row["rank_range"]))))
            figures = f"{rank:>9} " + " ".join(f"{row[key]:z8.0f}" for key in elo.KEYS)
        else:
            figures = f"{'not connected to the main group':>36}"
        lines.append(f"{figures} {row['matches']:8}  {printable(row['name'])}")
    return "\n".join(lines)
