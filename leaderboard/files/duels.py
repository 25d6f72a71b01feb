"""Rating a table that has a row for each duel."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from leaderboard.files import cells, winners
from leaderboard.files.layouts import Layout
from leaderboard.files.rated import HIGHER_WON, MAX_PLAYERS, Options, Rated, no_results, rate_duels
from leaderboard.files.saved_table import BadFile, Cells, Table, heading_key
from leaderboard.files.winners import UNPLAYED, Case, WinnerColumn

MOST_WINS = 10**9

Rows = list[tuple[int, int, Cells]]
"""Distinct rows, each as its line, its count and its cells: both players, then the result."""
Results = Iterator[tuple[int, float, float]]
"""Duels, each as a row's index, the first player's score, and how many the row stands for."""


def rate(table: Table, layout: Layout, options: Options) -> Rated:
    columns = [heading for role, heading in layout.roles.items() if role != "game"]
    rows, notes = _rows(table, layout, columns, options), list[str]()
    if layout.kind == "duels":
        results = _by_winner(rows, layout, options, notes)
    elif layout.kind == "scores":
        results = _by_scores(rows, columns[2:], table, options, notes)
    else:
        results = _by_flags(rows, columns[2:])
    players, name = cells.Numbering("players", MAX_PLAYERS), cache(cells.text)
    duels, unplayed = [], 0
    for at, score, times in results:
        line, count, row = rows[at]
        if score == UNPLAYED or "?" in row[:2]:  # That is PGN's name for an unknown player.
            unplayed += count
            continue
        try:
            first, second = players[name(row[0], columns[0])], players[name(row[1], columns[1])]
        except ValueError as error:
            raise BadFile(f"line {line}: {error}") from None
        duels.append((first, second, score, count * times))
    if not duels:
        raise BadFile("the file has no results")
    if unplayed:
        notes.append(f"matches with no result or an unknown player, left out: {unplayed}")
    first, second, scores, weights = np.array(duels).T
    pairs = (first.astype(int), second.astype(int), scores, weights)
    return rate_duels(list(players), pairs, options.prior, notes)


def _rows(table: Table, layout: Layout, columns: list[str], options: Options) -> Rows:
    if options.game is None:
        rows, games = list(table.distinct_rows(columns)), set()
    else:
        every = list(table.distinct_rows([*columns, layout.roles["game"]]))
        rows = [(line, count, row[:-1]) for line, count, row in every if options.wants(row[-1])]
        games = {row[-1] for _, _, row in every}
    if not rows:
        raise no_results(options, games)
    return rows


def _by_winner(rows: Rows, layout: Layout, options: Options, notes: list[str]) -> Results:
    tidied, lines, cases = cache(cells.tidied), dict[Case, int](), []
    case_of = cache(Case)
    for line, _, (first, second, winner) in rows:
        case = case_of(winner, winners.by_name(tidied(winner), tidied(first), tidied(second)))
        lines.setdefault(case, line)
        cases.append(case)
    column = WinnerColumn(layout, options.winner_is, options.empty, options.scores)
    scores = column.read(lines, notes)
    return ((at, scores[case], 1) for at, case in enumerate(cases))


def _by_flags(rows: Rows, columns: list[str]) -> Results:
    """Yield results from flag columns for a win, loss or tie. With none, the first player won."""
    truth = cache(cells.truth)
    for at, (line, _, row) in enumerate(rows):
        try:
            flags = list(map(truth, row[2:], columns)) or [1]
        except ValueError as error:
            raise BadFile(f"line {line}: {error}") from None
        if sum(flags) != 1:
            raise BadFile(f"line {line}: exactly one of {', '.join(columns)} must be 1")
        yield at, (1.0, 0.0, 0.5)[flags.index(1)], 1


def _by_scores(
    rows: Rows, columns: list[str], table: Table, options: Options, notes: list[str]
) -> Results:
    places: dict[str, tuple[int, str]] = {}
    for line, _, row in rows:
        for cell, column in zip(row[2:], columns, strict=True):
            places.setdefault(cell, (line, column))
    value = cells.numbers(places, options.decimal, table.has_decimal_points, cells.OUTCOMES)
    way = options.scores or ("wins" if "wins" in heading_key(columns[0]) else "higher")
    if not options.scores:
        counted = "the scores were read as numbers of wins; --scores higher reads them otherwise"
        notes.append(counted if way == "wins" else HIGHER_WON)
    for at, (line, _, row) in enumerate(rows):
        one, other, *ties = map(value.__getitem__, row[2:])
        missing = math.isnan(one) + math.isnan(other)
        if missing == 2 or (missing and options.empty == "skip"):
            yield at, UNPLAYED, 1
        elif missing and options.empty == "loss":
            yield at, float(math.isnan(other)), 1
        elif missing:
            column = columns[math.isnan(other)]
            raise BadFile(f"line {line}: {column} is empty; give --empty loss or --empty skip")
        elif way != "wins":
            yield at, 0.5 if one == other else float((one > other) == (way == "higher")), 1
        else:
            for score, times in zip(
                (1.0, 0.0, 0.5), np.nan_to_num([one, other, *ties]), strict=False
            ):
                if not 0 <= times <= MOST_WINS:
                    raise BadFile(f"line {line}: a number of wins must be 0 to {MOST_WINS:,}")
                yield at, score, times
