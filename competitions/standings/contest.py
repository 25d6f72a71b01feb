"""The inputs and calculation of one track's standings in one phase. It needs no site."""

import math
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, computed_field

from competitions.standings import scores
from competitions.standings.scores import TIE_BREAKS, Score, Seat, TieBreak
from leaderboard.citing.board_file import BoardFile
from leaderboard.maths import elo
from leaderboard.maths.bradley_terry import rank_ranges

DECIMALS = 6
UNMEASURED = {"rating": 50.0, "low": 0.0, "high": 100.0}
"""The figures of an entry that has played, but has no result that counts in the rating."""


class Contender(BaseModel):
    player: int
    name: str
    slug: str
    team: str
    division: str


class Row(Contender):
    model_config = ConfigDict(allow_inf_nan=False)

    rating: float
    low: float
    high: float
    qualified: bool
    """Whether the entry has the minimum of matches in every game, which it needs for a rank."""
    rank: int | None = None
    """The entry's rank in its division. In a final it is the place by points and tie-breaks."""
    tie_break: TieBreak | None = None
    """The tie-break that puts the entry above the next finalist, if they are level on points."""
    best_rank: int | None = None
    worst_rank: int | None = None
    tied: bool = False
    """Whether the entry's interval overlaps that of another ranked entry of its division."""
    matches: int
    by_game: dict[str, int]
    errors: int
    """The matches in which the entry left, never came, or was penalised for invalid moves."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0
    """The losses in which the entry left, never came, or was penalised for invalid moves."""
    scheduled: int | None = None
    """The number of matches that the entry has in a final, played or not."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def lead_in_words(self, next_row: "Row") -> str:
        """Say what puts this finalist above the next, and whether the gap is significant."""
        if self.tie_break:
            return f"Level with {next_row.name}, and ahead by {TIE_BREAKS[self.tie_break]}."
        if self.elo is not None and next_row.elo is not None and self.low > next_row.high:
            return f"Its lead over {next_row.name} is statistically significant."
        return f"Its lead over {next_row.name} is not statistically significant."

    @computed_field  # type: ignore[prop-decorator]
    @property
    def elo(self) -> float | None:
        """Its rating in Elo points. An entry whose results do not count has none."""
        return None if self._is_unmeasured else _points(self.rating)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def elo_low(self) -> float | None:
        return None if self._is_unmeasured else _points(self.low)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def elo_high(self) -> float | None:
        return None if self._is_unmeasured else _points(self.high)

    @property
    def _is_unmeasured(self) -> bool:
        return all(getattr(self, key) == value for key, value in UNMEASURED.items())


def _points(chance: float) -> float:
    """Return the Elo lead that wins with this chance out of 100, as far as its decimals tell."""
    chance = min(max(chance, 10**-DECIMALS), 100 - 10**-DECIMALS)
    return elo.POINTS * math.log(chance / (100 - chance))


class Contest(BaseModel):
    format: Literal[1] = 1
    competition: str
    phase: str
    track: str
    games: list[str]
    min_matches: int
    divisions_apart: bool
    """Whether the divisions never met, so that their ratings cannot be compared."""
    contenders: list[Contender]
    """The entries, except disqualified and withdrawn ones, whose results still measure the rest."""
    fits: list[BoardFile]
    """A fit for each group of entries that played each other."""
    unopposed: list[int] = []
    """The finalists whose every opponent was disqualified. They are placed even with no match."""
    tie_order: list[int] = []
    """The players in the order that settles the last tie: a final's seeding, or a ladder's lot."""
    scheduled: dict[int, int] = {}
    """Each finalist's number of matches. Without these, places go by rating."""
    published: list[Row] = []

    def standings(self) -> list[Row]:
        """Return the contenders that have a result or a place, best first."""
        fitted = {row["slug"]: row for fit in self.fits for row in fit.standings()}
        matches = self._matches()
        scored = scores.add_up(matches, every_result=bool(self.scheduled))
        rows = [
            self._row(each, fitted.get(each.slug, UNMEASURED), scored[each.player])
            for each in self._listed({*scored, *self.unopposed})
        ]
        drawn = {player: at for at, player in enumerate(self.tie_order)}
        rows.sort(key=lambda row: drawn.get(row.player, row.player))
        if self.scheduled:
            rows = self._by_points(rows, matches)
        else:
            rows.sort(key=lambda row: (-row.rating, row.errors))
        if self.divisions_apart:
            rows.sort(key=lambda row: row.division)
        for division in {row.division for row in rows}:
            _rank([row for row in rows if row.division == division and row.qualified])
        return rows

    def as_published(self) -> list[Row]:
        """Return the published rows, with the wins and losses that release 0.2.0 did not store."""
        scored = scores.add_up(self._matches(), every_result=False)
        return [
            row
            if "wins" in row.model_fields_set
            else row.model_copy(update=scored[row.player].totals())
            for row in self.published
        ]

    def _matches(self) -> list[list[Seat]]:
        """Return the matches, except the two-player matches of a disqualified finalist.

        Only some of its rivals have had the chance to win or lose those.
        """
        matches = scores.matches_in(self.fits)
        if not self.scheduled:
            return matches
        out = set(self.tie_order) - {each.player for each in self.contenders}
        return [m for m in matches if len(m) > 2 or out.isdisjoint(seat.player for seat in m)]

    def _listed(self, played: set[int]) -> list[Contender]:
        """Return the contenders that have played, or in a final all of each division that has."""
        if not self.scheduled:
            return [each for each in self.contenders if each.player in played]
        begun = {each.division for each in self.contenders if each.player in played}
        return [c for c in self.contenders if c.division in begun and c.player in self.scheduled]

    def _row(self, contender: Contender, fitted: dict[str, Any], score: Score) -> Row:
        return Row(
            **vars(contender),
            **_figures(fitted),
            **score.totals(),
            qualified=all(score.by_game[game] >= self.min_matches for game in self.games),
            matches=score.by_game.total(),
            by_game={game: score.by_game[game] for game in self.games},
            errors=score.errors,
            scheduled=self.scheduled.get(contender.player),
        )

    def _by_points(self, seeded: list[Row], matches: list[list[Seat]]) -> list[Row]:
        placed = []
        for division in dict.fromkeys(row.division for row in seeded):
            rows = {row.player: row for row in seeded if row.division == division}
            for player, tie_break in scores.places(list(rows), matches, self.scheduled):
                placed.append(rows[player].model_copy(update={"tie_break": tie_break}))
        return placed


def _figures(fitted: dict[str, Any]) -> dict[str, Any]:
    """Return a fit's rating and interval, rounded to `DECIMALS`.

    The last digits depend on the machine and on its number of threads.
    """
    return {key: round(fitted[key], DECIMALS) for key in UNMEASURED}


def _rank(rows: list[Row]) -> None:
    best, worst = rank_ranges([row.low for row in rows], [row.high for row in rows])
    for at, row in enumerate(rows):
        row.rank = at + 1
        row.best_rank, row.worst_rank = min(int(best[at]), at + 1), max(int(worst[at]), at + 1)
        row.tied = row.best_rank != row.worst_rank


def agree(rows: list[Row], others: list[Row]) -> bool:
    """Return whether two tables are the same, allowing for rounding in their ratings."""

    def exact(row: Row) -> dict[str, Any]:
        return row.model_dump(exclude={*UNMEASURED, *elo.KEYS})

    return len(rows) == len(others) and all(
        exact(one) == exact(other)
        and all(abs(getattr(one, key) - getattr(other, key)) < 1e-4 for key in UNMEASURED)
        for one, other in zip(rows, others, strict=True)
    )
