"""What `arena rate` is told about a file, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from leaderboard.files.saved_table import BadFile, quote
from leaderboard.maths.bradley_terry import PRIOR, Fit, NoFiniteRating, fit_pairs
from leaderboard.maths.comparisons import Floats, Ints

MAX_PLAYERS = 3000
"""The fit inverts a matrix with a row for each player."""
HIGHER_WON = (
    "the higher score was read as the win; --scores lower and --scores wins read it otherwise"
)


@dataclass(frozen=True)
class Options:
    prior: float = PRIOR
    game: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The heading of each role that the user has named."""
    winner_is: str | None = None
    scores: str | None = None
    empty: str | None = None
    decimal: str | None = None

    def wants(self, game: str) -> bool:
        return self.game is None or game.strip().casefold() == self.game.strip().casefold()


@dataclass(frozen=True)
class Rated:
    names: list[str]
    matches: Ints
    fit: Fit
    notes: list[str]
    ranks: tuple[Ints, Floats] | None = None
    """The match and the rank of each row, in a file with a row for each player."""


def rate_duels(
    names: list[str], duels: tuple[ArrayLike, ...], prior: float, notes: list[str]
) -> Rated:
    """Fit columns of two players, the first one's score, and the number of such duels."""
    first, second, score, weight = map(np.array, duels)
    if mirrored := weight[first == second].sum():
        notes.append(f"results of a player against itself, left out: {mirrored:.0f}")
    weight[first == second] = 0
    size = len(names)
    matches = np.bincount(first, weight, size) + np.bincount(second, weight, size)
    try:
        fit = fit_pairs(first, second, score, weight, size, prior)
    except NoFiniteRating as error:
        raise unbounded(error, names) from None
    return Rated(names, matches.round().astype(np.int64), fit, notes)


def unbounded(error: NoFiniteRating, names: list[str]) -> BadFile:
    some = ", ".join(map(quote, sorted(names[player] for player in error.players)[:5]))
    return BadFile(
        f"no finite rating for {some}, who never lost to the rest or never beat them; "
        "use a --prior above 0"
    )


def no_results(options: Options, games: set[str]) -> BadFile:
    if options.game is None or not games or any(map(options.wants, games)):
        return BadFile("the file has no results")
    known = ", ".join(map(quote, sorted(games)[:10]))
    return BadFile(f"no results for {quote(options.game)}; its games include {known}")
