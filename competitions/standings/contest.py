"""One track of one phase: all that its standings are worked out from. It needs no site."""

import math
from collections import Counter, defaultdict
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, computed_field

from leaderboard.citing.board_file import BoardFile
from leaderboard.maths import elo
from leaderboard.maths.bradley_terry import rank_ranges

DECIMALS = 6
UNMEASURED = {"rating": 50.0, "low": 0.0, "high": 100.0}
"""For an entry that has played, though none of its results counts in the rating."""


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
    """It has the least number of matches in every game. Only then does it have a rank."""
    rank: int | None = None
    """In its division."""
    best_rank: int | None = None
    worst_rank: int | None = None
    tied: bool = False
    """Its interval overlaps that of another ranked entry of its division."""
    matches: int
    by_game: dict[str, int]
    errors: int
    """The matches in which it left, never came, or was penalised for invalid moves."""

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
    """The divisions never met, so their ratings cannot be compared."""
    contenders: list[Contender]
    """Without those that were disqualified or withdrawn. Their results still measure the rest."""
    fits: list[BoardFile]
    """One for each group of entries that played each other."""
    unopposed: list[int] = []
    """The finalists whose every opponent was disqualified. They are placed even with no match."""
    published: list[Row] = []

    def standings(self) -> list[Row]:
        """Return every contender that has played or is unopposed, best first."""
        fitted = {row["slug"]: row for fit in self.fits for row in fit.standings()}
        played, errors = self._counts()
        rows = [
            Row(
                **vars(each),
                **_figures(fitted.get(each.slug, UNMEASURED)),
                qualified=all(played[each.player][game] >= self.min_matches for game in self.games),
                matches=played[each.player].total(),
                by_game={game: played[each.player][game] for game in self.games},
                errors=errors[each.player],
            )
            for each in self.contenders
            if each.player in played or each.player in self.unopposed
        ]
        rows.sort(key=lambda row: (-row.rating, row.errors, row.player))
        if self.divisions_apart:
            rows.sort(key=lambda row: row.division)
        for division in {row.division for row in rows}:
            _rank([row for row in rows if row.division == division and row.qualified])
        return rows

    def _counts(self) -> tuple[dict[int, Counter[str]], Counter[int]]:
        """Each player's matches in each game, and its errors."""
        played: dict[int, Counter[str]] = defaultdict(Counter)
        errors: Counter[int] = Counter()
        for fit in self.fits:
            for game, seats in fit.results.items():
                columns = zip(seats.player, seats.counted, seats.at_fault, strict=True)
                for player, counted, at_fault in columns:
                    played[player][game] += counted
                    errors[player] += at_fault
        return played, errors


def _figures(fitted: dict[str, Any]) -> dict[str, Any]:
    """Rounded, because a fit's last digits depend on the machine and on its number of threads."""
    return {key: round(fitted[key], DECIMALS) for key in UNMEASURED}


def _rank(rows: list[Row]) -> None:
    best, worst = rank_ranges([row.low for row in rows], [row.high for row in rows])
    for at, row in enumerate(rows):
        row.rank, row.best_rank, row.worst_rank = at + 1, int(best[at]), int(worst[at])
        row.tied = row.best_rank != row.worst_rank


def agree(rows: list[Row], others: list[Row]) -> bool:
    """Whether two tables are the same, but for a figure that fell on the edge of rounding."""

    def exact(row: Row) -> dict[str, Any]:
        return row.model_dump(exclude={*UNMEASURED, *elo.KEYS})

    return len(rows) == len(others) and all(
        exact(one) == exact(other)
        and all(abs(getattr(one, key) - getattr(other, key)) < 1e-4 for key in UNMEASURED)
        for one, other in zip(rows, others, strict=True)
    )
