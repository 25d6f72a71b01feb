"""Rate a file of duels, or our own export with its row for each seat."""

import math
import re
import unicodedata
from array import array
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO

import numpy as np

from leaderboard.bradley_terry import Fit, NoFiniteRating, fit_pairs, fit_seats
from leaderboard.comparisons import Ints
from leaderboard.saved_table import BadFile, Rows, read_table

MAX_BYTES = 500_000_000
# The fit inverts a matrix with a row for each player and side, and holds every pair of seats.
MAX_PLAYERS = 3000
MAX_SIDES = 1000
MAX_PAIRS = 20_000_000
TOO_LARGE = f"the file is over {MAX_BYTES // 10**6} MB; drop the columns that are not needed"

DUELS = ("model_a", "model_b", "winner")
SEATS = ("match_id", "game", "seat", "player", "team", "role", "rank", "counted")
SCORES = {"modela": 1.0, "modelb": 0.0, "tie": 0.5, "tiebothbad": 0.5, "bothbad": 0.5}
TRUTHS = {"true": 1, "t": 1, "yes": 1, "1": 1, "false": 0, "f": 0, "no": 0, "0": 0}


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


def rate_file(file: BinaryIO, prior: float, game: str | None = None) -> Rated:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadFile(TOO_LARGE)
    form, rows = read_table(data, (DUELS, SEATS))
    if form == DUELS and game is not None:
        raise BadFile("--game is for Arena's results export, and this is a file of duels")
    players = Numbering("players", MAX_PLAYERS)
    try:
        if form == DUELS:
            rated = _rate_duels(rows, players, prior)
        else:
            rated = _rate_seats(rows, players, prior, game)
    except NoFiniteRating as error:
        names = list(players)
        some = ", ".join(map(_quote, sorted(names[player] for player in error.players)[:5]))
        raise BadFile(
            f"no finite rating for {some}, who never lost to the rest or never beat them; "
            "use a --prior above 0"
        ) from None
    spellings = Counter(name.casefold() for name in players)
    if alike := sorted(name for name in players if spellings[name.casefold()] > 1):
        rated.notes.append(f"rated apart, though alike: {', '.join(map(_quote, alike[:6]))}")
    return rated


def _rate_duels(rows: Rows, players: Numbering, prior: float) -> Rated:
    name = cache(lambda cell, column: players[_text(cell, column)])
    score = cache(_score)
    counts: dict[tuple[str, ...], int] = {}
    duels = []
    for line, cells in rows:
        if cells in counts:
            counts[cells] += 1
            continue
        counts[cells] = 1
        try:
            duels.append((name(cells[0], "model_a"), name(cells[1], "model_b"), score(cells[2])))
        except ValueError as error:
            raise BadFile(f"line {line}: {error}") from None
    if not duels:
        raise BadFile("the file has no results")
    table, weight = np.array(duels), np.array(list(counts.values()))
    first, second = table[:, :2].T.astype(np.int64)
    mirrored = weight[first == second].sum()
    weight[first == second] = 0
    size = len(players)
    matches = np.bincount(first, weight, size) + np.bincount(second, weight, size)
    fit = fit_pairs(first, second, table[:, 2], weight, size, prior)
    notes = [f"results of a player against itself, left out: {mirrored}"] if mirrored else []
    return Rated(list(players), matches.astype(np.int64), fit, notes)


def _rate_seats(rows: Rows, players: Numbering, prior: float, only: str | None) -> Rated:
    """Players are numbered last, so that those seen only in solo matches are not rated."""
    everyone = Numbering("players", MAX_PLAYERS)
    line, match, seat, player, team, side, rank, counted = _seat_columns(rows, everyone, only)
    order = np.lexsort((line, seat, match))
    again = (np.diff(match[order]) == 0) & (np.diff(seat[order]) == 0)
    if again.any():
        raise BadFile(f"line {line[order][1:][again].min()}: this seat of this match is repeated")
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
    """Without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return re.sub(r"^'(?=[=+\-@'])", "", _text(cell, column))


def _whole(cell: str, column: str) -> int:
    if number := re.fullmatch(r"'?([+-]?\d{1,9})([.,]0{1,2})?", cell.strip()):
        return int(number[1])
    raise ValueError(f"{column} is {_quote(cell)}, not a whole number")


def _truth(cell: str) -> int:
    if (truth := TRUTHS.get(cell.strip().casefold())) is None:
        raise ValueError(f"counted is {_quote(cell)}, not true or false")
    return truth


def _score(cell: str) -> float:
    if (score := SCORES.get(re.sub(r"[\s_()-]", "", cell.casefold()))) is None:
        raise ValueError(f"winner is {_quote(cell)}, not model_a, model_b or tie")
    return score


def _quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "...")
