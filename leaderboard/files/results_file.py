"""Rate a file with a row for each duel, or with one for each seat of a match."""

import math
import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import Any, BinaryIO

import numpy as np

from leaderboard.files.containers import UnreadableError
from leaderboard.files.layouts import DUELS, SEATS, Layout, layouts
from leaderboard.files.row_blocks import Block, Blocks, Rows
from leaderboard.files.saved_table import MAX_BYTES, BadFile, Columns, read_blocks
from leaderboard.maths.bradley_terry import Fit, NoFiniteRating, fit_pairs, fit_seats
from leaderboard.maths.comparisons import Ints

__all__ = ["DUELS", "MAX_BYTES", "SEATS", "TOO_LARGE", "Rated", "rate_file"]

# The fit inverts a matrix with a row for each player and side, and holds every pair of seats.
MAX_PLAYERS = 3000
MAX_SIDES = 1000
MAX_PAIRS = 20_000_000
TOO_LARGE = f"the file is over {MAX_BYTES // 10**6} MB; drop the columns that are not needed"

SCORES = {"modela": 1.0, "modelb": 0.0, "tie": 0.5, "tiebothbad": 0.5, "bothbad": 0.5}
TRUTHS = {"true": 1, "t": 1, "yes": 1, "1": 1, "false": 0, "f": 0, "no": 0, "0": 0}
# The first player's score, from a duel's cells and their headings.
Scorer = Callable[[Columns, Columns], float]


@dataclass(frozen=True)
class Rated:
    names: list[str]
    matches: Ints
    fit: Fit
    notes: list[str]


class Numbering(dict[str, int]):
    """Numbers each text as it first appears."""

    def __init__(self, what: str, limit: float = math.inf) -> None:
        self.what, self.limit = what, limit

    def __missing__(self, text: str) -> int:
        if len(self) >= self.limit:
            raise ValueError(f"more than {self.limit} {self.what}")
        self[text] = len(self)
        return self[text]


class Memo(dict[Any, int]):
    """A cache of a function's results, with lookups nearly twice as fast as `functools.cache`."""

    def __init__(self, function: Callable[[Any], int]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> int:
        self[key] = answer = self.function(key)
        return answer

    def of_each(self, keys: Iterable[Any]) -> Ints:
        return np.fromiter(map(self.__getitem__, keys), np.int64)


def rate_file(
    file: BinaryIO, prior: float, game: str | None = None, columns: Mapping[str, str] = {}
) -> Rated:
    """`columns` gives the heading of each role that the user has named."""
    data, known = file.read(MAX_BYTES + 1), layouts(columns)
    if len(data) > MAX_BYTES:
        raise BadFile(TOO_LARGE)
    players = Numbering("players", MAX_PLAYERS)
    try:
        form, blocks = read_blocks(data, known, MAX_BYTES)
        rows = chain.from_iterable(map(Block.rows, blocks))
        layout = known[form]
        if game is not None and layout.kind != "export" and "game" not in layout.roles:
            raise BadFile("--game is for a file with a row for each seat and a game column")
        if layout.kind == "export":
            rated = _rate_seats(rows, players, prior, game)
        elif layout.kind == "ranks":
            rated = _rate_seats(_as_seats(rows, layout), players, prior, game, plain=True)
        else:
            rated = _rate_duels(blocks, players, prior, form, layout)
    except UnreadableError as error:
        raise BadFile(str(error)) from None
    except NoFiniteRating as error:
        names = list(players)
        some = ", ".join(map(_quote, sorted(names[player] for player in error.players)[:5]))
        raise BadFile(
            f"no finite rating for {some}, who never lost to the rest or never beat them; "
            "use a --prior above 0"
        ) from None
    spellings = Counter(map(_normalised, players))
    if alike := sorted(name for name in players if spellings[_normalised(name)] > 1):
        rated.notes.append(f"rated apart, though alike: {', '.join(map(_quote, alike[:6]))}")
    return rated


def _normalised(name: str) -> str:
    """A key shared by names that differ only in case, full-width letters or a trailing dot."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(". ")


def _rate_duels(
    blocks: Blocks, players: Numbering, prior: float, form: Columns, layout: Layout
) -> Rated:
    duels = list(_duel_numbers(blocks, players, form, _SCORERS[layout.kind]))
    if not duels:
        raise BadFile("the file has no results")
    distinct, weight = np.unique(np.concatenate(duels), return_counts=True)
    first, second, half_points = np.unravel_index(distinct, (MAX_PLAYERS, MAX_PLAYERS, 3))
    mirrored = weight[first == second].sum()
    weight[first == second] = 0
    size = len(players)
    matches = np.bincount(first, weight, size) + np.bincount(second, weight, size)
    fit = fit_pairs(first, second, half_points / 2, weight, size, prior)
    notes = [f"results of a player against itself, left out: {mirrored}"] if mirrored else []
    return Rated(list(players), matches.astype(np.int64), fit, notes)


def _duel_numbers(
    blocks: Blocks, players: Numbering, form: Columns, scorer: Scorer
) -> Iterator[Ints]:
    """One number for each duel, made of its two players and the first one's half points."""
    player = Memo(lambda cell: players[_text(cell, "a player")])
    by_word = Memo(lambda cell: int(2 * SCORES[_word(cell)]))
    by_row = Memo(lambda cells: int(2 * scorer(cells, form)))

    def half_points(block: Block) -> Ints:
        if form == DUELS:
            with suppress(KeyError):  # The winner may be a player's name.
                return by_word.of_each(block.columns[2])
        return by_row.of_each(zip(*block.columns, strict=True))

    for block in blocks:
        names = [""] * (2 * len(block.lines))  # In the order of the file, as players are numbered.
        names[::2], names[1::2] = block.columns[:2]
        try:
            both, points = player.of_each(names), half_points(block)
        except ValueError:
            _raise_at_first_bad_duel(block, players, form, scorer)
            raise
        yield (both[::2] * MAX_PLAYERS + both[1::2]) * 3 + points


def _raise_at_first_bad_duel(
    block: Block, players: Numbering, form: Columns, scorer: Scorer
) -> None:
    for line, cells in block.rows():
        try:
            for side in (0, 1):
                players[_text(cells[side], form[side])]
            scorer(cells, form)
        except ValueError as error:
            raise BadFile(f"line {line}: {error}") from None


def _rate_seats(
    rows: Rows, players: Numbering, prior: float, only: str | None, *, plain: bool = False
) -> Rated:
    """Players are numbered last, so that those seen only in solo matches are not rated.

    A `plain` file has no seats, so none gets an advantage, and a player's number stands for one.
    """
    everyone = Numbering("players", MAX_PLAYERS)
    line, match, seat, player, team, side, rank, counted = _seat_columns(rows, everyone, only)
    if plain:
        seat, side = player, np.full_like(side, -1)
    order = np.lexsort((line, seat, match))
    again = (np.diff(match[order]) == 0) & (np.diff(seat[order]) == 0)
    if again.any():
        what = "player" if plain else "seat"
        raise BadFile(f"line {line[order][1:][again].min()}: this {what} of this match is repeated")
    sizes = np.bincount(match)
    if (sizes * (sizes - 1) // 2).sum() > MAX_PAIRS:
        raise BadFile(f"more than {MAX_PAIRS:,} pairs of seats; choose one game with --game")
    shared = sizes[match] > 1
    if not shared.any():
        raise BadFile("the file has only solo matches, which compare nobody")
    match, player, team, side, rank, counted = (
        column[shared] for column in (match, player, team, side, rank, counted)
    )
    present, player = np.unique(player, return_inverse=True)
    names = list(everyone)
    players.update({names[old]: new for new, old in enumerate(present)})
    size = len(players)
    fit = fit_seats(match, player, team, rank, side, counted, size, prior)
    matches = np.bincount(np.unique(match * size + player) % size, minlength=size)
    notes = [] if shared.all() else [f"solo matches, left out: {(~shared).sum()}"]
    return Rated(list(players), matches, fit, notes)


def _as_seats(rows: Rows, layout: Layout) -> Rows:
    """Rows of a plain file of ranks, in the columns of our export."""
    teams = Numbering("teams")
    for line, cells in rows:
        row = dict(zip(layout.roles, cells, strict=True))
        team = row.get("team", "").strip().casefold() or f"alone {row['player']}"
        match, game = unicodedata.normalize("NFKC", row["match"]), row.get("game", "any")
        yield line, (match, game, "0", row["player"], str(teams[team]), "", row["rank"], "1")


def _seat_columns(rows: Rows, players: Numbering, only: str | None) -> Ints:
    matches, sides = Numbering("matches"), Numbering("seats and roles", MAX_SIDES)
    text, whole, truth = cache(_exported), cache(_whole), cache(_truth)
    table, games = array("q"), set()
    for line, (match, game, seat, player, team, role, rank, counted) in rows:
        try:
            game = text(game, "game")
            games.add(game)
            if only is not None and game.casefold() != only.strip().casefold():
                continue
            place = whole(seat, "seat")
            side = f"role {text(role, 'role').casefold()}" if role.strip() else place
            table.extend((line, matches[f"{game.casefold()}\n{_text(match, 'match_id')}"], place))
            table.extend((players[text(player, "player")], whole(team, "team")))
            table.extend((sides[f"{game.casefold()}\n{side}"], whole(rank, "rank"), truth(counted)))
        except ValueError as error:
            raise BadFile(f"line {line}: {error}") from None
    if not games:
        raise BadFile("the file has no results")
    if not table:
        known = ", ".join(map(_quote, sorted(games)[:10]))
        raise BadFile(f"no results for {_quote(only or '')}; its games include {known}")
    return np.array(table, np.int64).reshape(-1, 8).T


def _text(cell: str, column: str) -> str:
    if text := unicodedata.normalize("NFC", cell.replace("\xa0", " ").rstrip("\0").strip()):
        return text
    raise ValueError(f"{column} is empty")


def _exported(cell: str, column: str) -> str:
    """The text without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return re.sub(r"^'(?=[=+\-@'])", "", _text(cell, column))


def _whole(cell: str, column: str) -> int:
    if number := re.fullmatch(r"'?([+-]?\d{1,9})([.,]0{1,2})?", cell.strip()):
        return int(number[1])
    raise ValueError(f"{column} is {_quote(cell)}, not a whole number")


def _truth(cell: str, column: str = "counted") -> int:
    if (truth := TRUTHS.get(cell.strip().casefold().removesuffix(".0"))) is None:
        raise ValueError(f"{column} is {_quote(cell)}, not true or false")
    return truth


def _named_winner(cells: Columns, form: Columns) -> float:
    """The winner is a side's heading, a player's name, a or b, or a word for a tie."""
    word = _word(cells[2])
    if form == DUELS and word in SCORES:
        return SCORES[word]
    winner, names = _text(cells[2], form[2]), [_text(cells[at], form[at]) for at in (0, 1)]
    if winner not in names:
        winner, names = winner.casefold(), [name.casefold() for name in names]
    readings = {score for score, name in zip((1.0, 0.0), names, strict=True) if name == winner}
    words = SCORES | {"draw": 0.5, _word(form[0]): 1.0, _word(form[1]): 0.0}
    words |= {} if readings else {"a": 1.0, "b": 0.0}
    readings |= {words[word]} if word in words else set()
    if len(readings) == 1 or (readings and names[0] == names[1]):
        return readings.pop()
    why = (
        "which could mean either side" if readings else f"not {form[0]}, {form[1]}, a player or tie"
    )
    raise ValueError(f"{form[2]} is {_quote(cells[2])}, {why}")


def _flagged_winner(cells: Columns, form: Columns) -> float:
    flags = [_truth(cell, column) for cell, column in zip(cells[2:], form[2:], strict=True)]
    if sum(flags) != 1:
        raise ValueError(f"exactly one of {', '.join(form[2:])} must be 1")
    return (1.0, 0.0, 0.5)[flags.index(1)]


_SCORERS: dict[str, Scorer] = {
    "duels": _named_winner,
    "one-hot": _flagged_winner,
    "winner-loser": lambda *_: 1.0,
}


@lru_cache(4096)
def _word(cell: str) -> str:
    return re.sub(r"[\s_()-]", "", cell.casefold())


def _quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "...")
