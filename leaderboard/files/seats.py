"""Rating a table that gives a rank or a score to each player of a match."""

import unicodedata
from array import array
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from leaderboard.files import cells
from leaderboard.files.duels import MOST_WINS
from leaderboard.files.layouts import Layout
from leaderboard.files.rated import (
    HIGHER_WON,
    MAX_PLAYERS,
    Options,
    Rated,
    fits,
    no_results,
    rate_duels,
)
from leaderboard.files.saved_table import BadFile, Table, heading_key
from leaderboard.maths.bradley_terry import fit_seats
from leaderboard.maths.comparisons import Bools, Floats, Ints

# The fit has a term for each side, and holds every pair of seats.
MAX_SIDES = 1000
MAX_PAIRS = 20_000_000

_COLUMNS = (
    "line",
    "match",
    "seat",
    "player",
    "team",
    "side",
    "outcome",
    "counted",
    "outdated",
    "unrated",
)


def rate(table: Table, layout: Layout, options: Options) -> Rated:
    seats = _Seats(table, layout, options)
    seats.check_repeats()
    seats.leave_out_what_boards_do()
    seats.read_outcomes()
    seats.leave_out_empty()
    seats.leave_out_solo()
    return seats.rate()


class _Seats:
    """The seats of a file, as an array for each of `_COLUMNS`."""

    def __init__(self, table: Table, layout: Layout, options: Options) -> None:
        self.table, self.layout, self.options = table, layout, options
        roles = layout.roles | (layout.seats[0] if layout.seats else {})
        self.is_ranked = "rank" in roles
        self.heading = roles["rank" if self.is_ranked else "score"]
        self.players = cells.Numbering("players", MAX_PLAYERS)
        self.outcomes = cells.Numbering("outcomes")
        self.notes: list[str] = []
        self.of: dict[str, Ints] = dict(zip(_COLUMNS, self._read(), strict=True))
        self.values: Floats = np.zeros(len(self.of["line"]))

    def _rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each seat's line and its cells by role, however many seats a row holds."""
        seats = [self.layout.roles | seat for seat in self.layout.seats or [{}]]
        columns = list(dict.fromkeys(heading for seat in seats for heading in seat.values()))
        places = [{role: columns.index(each) for role, each in seat.items()} for seat in seats]
        for number, (line, row) in enumerate(self.table.rows(columns)):
            for seat, place in enumerate(places):
                found = {role: row[at] for role, at in place.items()}
                if len(places) == 1:
                    yield line, found
                elif found["player"].strip():
                    yield line, found | {"match": str(number), "seat": str(seat)}

    def _read(self) -> Ints:
        matches, teams, seats = (cells.Numbering(what) for what in ("matches", "teams", "seats"))
        sides = cells.Numbering("seats and roles", MAX_SIDES)
        text = cache(lambda cell, column: cells.unescaped(cells.text(cell, column)))
        whole, truth = cache(cells.whole), cache(cells.truth)
        table, games, is_export = array("q"), set(), self.layout.kind == "export"
        for line, row in self._rows():
            try:
                games.add(game := text(row.get("game", "any"), "game"))
                if not self.options.wants(game):
                    continue
                game = game.casefold()
                label = cells.text(row["match_id" if is_export else "match"], "the match")
                match = matches[f"{game}\n{unicodedata.normalize('NFKC', label)}"]
                player = self.players[text(row["player"], "player")]
                outcome = self.outcomes[row["rank" if self.is_ranked else "score"]]
                if is_export:
                    seat, team = whole(row["seat"], "seat"), whole(row["team"], "team")
                    role = f"role {row['role'].strip().casefold()}" if row["role"].strip() else seat
                    side, counted = sides[f"{game}\n{role}"], truth(row["counted"], "counted")
                else:  # No seat of another program's file gets an advantage.
                    seat = seats[f"{player} {row.get('seat', '').strip()}"]
                    team = teams[row.get("team", "").strip().casefold() or f"\n{player}"]
                    side, counted = -1, 1
                outdated = truth(row.get("outdated") or "0", "outdated")
                unrated = not truth(row.get("rated") or "1", "rated")
            except ValueError as error:
                raise BadFile(f"line {line}: {error}") from None
            table.extend(
                (line, match, seat, player, team, side, outcome, counted, outdated, unrated)
            )
        if not table:
            raise no_results(self.options, games)
        return np.array(table, np.int64).reshape(-1, len(_COLUMNS)).T

    def check_repeats(self) -> None:
        line, match, seat = self.of["line"], self.of["match"], self.of["seat"]
        order = np.lexsort((line, seat, match))
        again = (np.diff(match[order]) == 0) & (np.diff(seat[order]) == 0)
        if again.any():
            what = "seat" if self.layout.kind == "export" else "player"
            first = line[order][1:][again].min()
            raise BadFile(f"line {first}: this {what} of this match is repeated")

    def leave_out_what_boards_do(self) -> None:
        """Leave out unrated matches and those under old rules, unless there are no others."""
        kinds = {"unrated": "unrated matches", "outdated": "matches under old rules or judges"}
        for column, what in kinds.items():
            if not (marked := self.of[column] == 1).all():
                self._leave_out(marked, what)

    def read_outcomes(self) -> None:
        """Give each seat its value, which is NaN if its cell is empty."""
        written = list(self.outcomes)
        codes, firsts = np.unique(self.of["outcome"], return_index=True)
        lines = dict(zip(codes.tolist(), self.of["line"][firsts].tolist(), strict=True))
        places = {written[code]: (line, self.heading) for code, line in lines.items()}
        named = np.array([self.players.get(cells.tidied(cell), -1) for cell in written])
        is_tie = np.array([heading_key(cell) in cells.TIES for cell in written])
        is_empty = np.array([cells.is_empty(cell) for cell in written]) & (named < 0)
        if self._names_the_winner(named, is_tie | is_empty):
            for code in np.flatnonzero((named < 0) & ~is_tie & ~is_empty):
                raise BadFile(f"line {lines[code]}: {self.heading} is none of the players")
            won = named[self.of["outcome"]] == self.of["player"]
            self.values = np.where(is_empty[self.of["outcome"]], np.nan, won)
            return
        words = {} if self.is_ranked else cells.OUTCOMES
        value = cells.numbers(places, self.options.decimal, self.table.has_decimal_points, words)
        self.values = np.array([value.get(cell, np.nan) for cell in written])[self.of["outcome"]]
        in_words = all(heading_key(cell) in cells.OUTCOMES for cell in places)
        if not (self.is_ranked or self.options.scores or in_words):
            self.notes.append(HIGHER_WON)

    def _names_the_winner(self, named: Ints, is_no_name: Bools) -> bool:
        """Return whether the outcome column holds the winner's name.

        This takes care, because players that are numbered may look like scores.
        """
        if heading_key(self.heading) not in ("winner", "winnername", "result", "outcome"):
            return False
        pairs = np.unique(self.of["match"] * len(named) + self.of["outcome"])
        is_one_for_each_match = len(pairs) == len(np.unique(self.of["match"]))
        return is_one_for_each_match and bool((named[~is_no_name] >= 0).any())

    def leave_out_empty(self) -> None:
        match, empty = self.of["match"], np.isnan(self.values)
        all_empty = (np.bincount(match, ~empty) == 0)[match]
        if self.options.empty == "tie":
            self.values[all_empty], empty, all_empty = 0, empty & ~all_empty, np.zeros_like(empty)
        if all_empty.all():
            raise cells.WrongColumn(f"line {self.of['line'][0]}: {self.heading} is empty")
        if (empty & ~all_empty).any() and self.options.empty not in ("skip", "loss"):
            line = self.of["line"][empty & ~all_empty][0]
            raise BadFile(
                f"line {line}: {self.heading} is empty; give --empty loss or --empty skip"
            )
        any_empty = (np.bincount(match, empty) > 0)[match]
        is_loss = self.options.empty == "loss"
        self._leave_out(all_empty if is_loss else any_empty, "matches with no result")

    def leave_out_solo(self) -> None:
        """Leave out the matches that have one player, in however many seats."""
        match = self.of["match"]
        who = self.of["player"] if self.layout.kind == "seats" else np.arange(len(match))
        sizes = np.bincount(np.unique(np.c_[match, who], axis=0)[:, 0])
        if not (sizes > 1).any():
            raise cells.WrongColumn("the file has only solo matches, which compare nobody")
        self._leave_out(sizes[match] == 1, "solo matches")

    def _leave_out(self, seats: Bools, what: str) -> None:
        if seats.any():
            self.notes.append(f"{what}, left out: {len(np.unique(self.of['match'][seats]))}")
            self.of = {name: column[~seats] for name, column in self.of.items()}
            self.values = self.values[~seats]

    def rate(self) -> Rated:
        """Fit the ratings, renumbering the players so that those who were left out get none."""
        match, everyone = self.of["match"], list(self.players)
        present, player = np.unique(self.of["player"], return_inverse=True)
        names, sizes = [everyone[old] for old in present], np.bincount(match)
        if (sizes * (sizes - 1) // 2).sum() > MAX_PAIRS:
            raise BadFile(f"more than {MAX_PAIRS:,} pairs of seats; choose one game with --game")
        if self.options.scores == "wins" and not self.is_ranked:
            return self._rate_wins(names, player)
        lower_is_better = self.is_ranked or self.options.scores == "lower"
        values = np.nan_to_num(self.values if lower_is_better else -self.values, nan=np.inf)
        rank = np.unique(values, return_inverse=True)[1].astype(np.float64)
        self._check_it_tells_players_apart(rank)
        team, side, counted = self.of["team"], self.of["side"], self.of["counted"]
        size, prior = len(names), self.options.prior
        found = fits(
            names, partial(fit_seats, match, player, team, rank, side, counted, size, prior)
        )
        matches = np.bincount(np.unique(match * size + player) % size, minlength=size)
        return Rated(names, matches, *found, self.notes, (match, rank))

    def _check_it_tells_players_apart(self, rank: Floats) -> None:
        """Refuse a column about the whole match, such as the winner's seat, read as ties."""
        match = self.of["match"]
        is_constant = len(np.unique(np.c_[match, rank], axis=0)) == len(np.unique(match))
        if is_constant and rank.any() and not self.is_ranked:
            raise cells.WrongColumn(
                f"line {self.of['line'][0]}: {self.heading} is the same for all players of a "
                "match; name a column that is not, with --score-column or --rank-column"
            )

    def _rate_wins(self, names: list[str], player: Ints) -> Rated:
        match, wins = self.of["match"], np.nan_to_num(self.values)
        if (wrong := (np.bincount(match)[match] != 2) | (wins < 0) | (wins > MOST_WINS)).any():
            raise BadFile(
                f"line {self.of['line'][wrong][0]}: --scores wins is for matches of two players, "
                f"with 0 to {MOST_WINS:,} wins each"
            )
        order = np.argsort(match, kind="stable")
        rival = player[order].reshape(-1, 2)[:, ::-1].ravel()
        duels = (player[order], rival, np.ones(len(order)), wins[order])
        return rate_duels(names, duels, self.options.prior, self.notes)
