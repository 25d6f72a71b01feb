"""What `arena rate` is told about a file, and what it finds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from leaderboard.files.saved_table import BadFile, quote
from leaderboard.maths.bradley_terry import PRIOR, Fit, NoFiniteRating, fit_pairs
from leaderboard.maths.comparisons import Floats, Ints

MAX_PLAYERS = 3000
"""The most players in a file, since the fit inverts a matrix with a row for each."""
RANDOM_BOTS = ("house random bot", "random")
"""The random bot's name in a site's export and in a run's, in lower case."""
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
    """The ratings, centred on a mean of 0."""
    from_random_bot: Fit | None
    """The same fit, measured from the random bot. None if results do not link the rest to one."""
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
    found = fits(names, partial(fit_pairs, first, second, score, weight, size, prior))
    return Rated(names, matches.round().astype(np.int64), *found, notes)


def fits(names: list[str], fit_from: Callable[[int | None], Fit]) -> tuple[Fit, Fit | None]:
    """Return the ratings around their mean, and those from the random bot if the file has it."""
    try:
        fit = fit_from(None)
    except NoFiniteRating as error:
        raise _unbounded(error, names) from None
    linked = {name.casefold(): at for at, name in enumerate(names) if fit.connected[at]}
    bot = next((linked[name] for name in RANDOM_BOTS if name in linked), None)
    anchored = None if bot is None else fit_from(bot)
    return fit, anchored if anchored and abs(anchored.rating[bot]) < 1e-9 else None


def _unbounded(error: NoFiniteRating, names: list[str]) -> BadFile:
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
