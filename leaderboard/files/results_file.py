"""Rating a file of results, in whichever way its columns can be read."""

import unicodedata
from collections import Counter
from contextlib import suppress
from typing import BinaryIO

import numpy as np

from leaderboard.files import duels, seats
from leaderboard.files.cells import WrongColumn
from leaderboard.files.formats import open_table
from leaderboard.files.json_tables import JsonTable
from leaderboard.files.layouts import Layout, LayoutFinder
from leaderboard.files.nested_players import Unnester
from leaderboard.files.rated import Options, Rated
from leaderboard.files.saved_table import MAX_BYTES, BadFile, Table, heading_key, quote

TOO_LARGE = f"the file is over {MAX_BYTES // 10**6} MB; drop the columns that are not needed"
MOST_LAYOUTS = 8
"""How many of the likeliest layouts are compared, since each takes a pass over the file."""


def rate_file(file: BinaryIO, options: Options) -> Rated:
    data, finder = file.read(MAX_BYTES + 1), LayoutFinder(options.columns)
    if len(data) > MAX_BYTES:
        raise BadFile(TOO_LARGE)
    table = open_table(data, finder.fit, MAX_BYTES)
    del data
    if isinstance(table, JsonTable) and finder.fit(table.headings) < 1:
        table = _nested_results(table, finder)
    if not (layouts := finder.layouts(table.headings)):
        lacking = finder.lacking(table.headings)
        fault = "the header lacks" if len(lacking) < 3 else "found no header with columns such as"
        advice = "--help says how to name other columns"
        raise BadFile(f"line {table.line}: {fault} {', '.join(lacking)}; {advice}")
    if options.game is not None and not (layouts := [e for e in layouts if "game" in e.roles]):
        raise BadFile("--game is for a file with a game column")
    rated = _rate_by_best_layout(table, layouts[:MOST_LAYOUTS], options)
    spellings = Counter(map(_normalised, rated.names))
    if alike := sorted(name for name in rated.names if spellings[_normalised(name)] > 1):
        rated.notes.append(f"rated apart, though alike: {', '.join(map(quote, alike[:6]))}")
    return rated


def _nested_results(outer: JsonTable, finder: LayoutFinder) -> JsonTable:
    """Find results that are nested: in an array under one key, or in a list for each match."""
    unnest = Unnester(finder.keys("player"), finder.keys("rank", "score")).table
    inner = outer.inner_tables()
    for tables in (inner, {key: unnest(table) for key, table in inner.items()}):
        found = [key for key, table in tables.items() if finder.fit(table.headings) == 1]
        if len(found) > 1:
            raise BadFile(f"{' and '.join(map(quote, found[:2]))} both hold results; keep one")
        if found:
            return tables[found[0]]
    return max(outer, unnest(outer), *inner.values(), key=lambda each: finder.fit(each.headings))


def _rate_by_best_layout(table: Table, layouts: list[Layout], options: Options) -> Rated:
    """Rate by the first layout that works, and say if another gives different ratings."""
    faults = []
    for at, layout in enumerate(layouts):
        try:
            rated = _rate(table, layout, options)
        except WrongColumn as fault:
            faults.append(fault)
            continue
        for other in layouts[at + 1 :]:
            if (rival := _rate_if_possible(table, other, options)) and _differ(rated, rival):
                rated.notes.append(_resolve_ambiguity(layout, rated, other, rival))
                return rated
        if not (layout.is_certain or options.columns.get("rank")) and "rank" in layout.roles:
            rated.notes.append(
                f"{layout.roles['rank']} was read as the finishing place; if it is the seat, name "
                "the column of results with --rank-column or --score-column"
            )
        return rated
    raise faults[0]


def _rate(table: Table, layout: Layout, options: Options) -> Rated:
    rate = seats.rate if layout.kind in ("seats", "export") else duels.rate
    return rate(table, layout, options)


def _rate_if_possible(table: Table, layout: Layout, options: Options) -> Rated | None:
    if any(heading_key(layout.roles.get(side, "")).endswith("id") for side in ("first", "second")):
        return None  # Ids beside names are the same players.
    with suppress(BadFile, ArithmeticError):
        return _rate(table, layout, options)
    return None


def _differ(one: Rated, other: Rated) -> bool:
    ours, theirs = (dict(zip(e.names, e.fit.rating, strict=True)) for e in (one, other))
    if ours.keys() != theirs.keys():
        return True
    return not np.allclose(list(ours.values()), [theirs[name] for name in ours], atol=1e-6)


def _resolve_ambiguity(layout: Layout, rated: Rated, other: Layout, rival: Rated) -> str:
    """Return a note on the reading that was taken, or refuse the file if neither is the surer."""
    ours, theirs = layout.describe(but_for=other), other.describe(but_for=layout)
    same_sides = layout.sides == other.sides or not (layout.sides and other.sides)
    if (layout.is_certain and same_sides) or _only_ties_differ(rated, rival):
        return f"this is rated as with {ours}; other ratings come with {theirs}"
    raise BadFile(
        f"the file can be read in two ways that rate differently; give {ours} or {theirs}"
    )


def _only_ties_differ(one: Rated, other: Rated) -> bool:
    """Return whether no two players of a match are in one order here and the reverse there."""
    if not (one.ranks and other.ranks and np.array_equal(one.ranks[0], other.ranks[0])):
        return False
    match, ours, theirs = *one.ranks, other.ranks[1]
    order = np.lexsort((theirs, ours, match))
    return not ((np.diff(match[order]) == 0) & (np.diff(theirs[order]) < 0)).any()


def _normalised(name: str) -> str:
    """Return a key shared by names that differ only in case, full-width letters or a last dot."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(". ")
