"""Which variant is better, and how sure that is.

Duels of one unit share a deal, so only whole units are resampled, flipped or bet on. The
intervals describe; the verdict comes from a test, as intervals from a few units are too narrow.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from arena_games.yardstick.rating import ELO
from leaderboard.maths.bradley_terry import Fit, fit_pairs
from leaderboard.maths.comparisons import Floats

ALPHA = 0.05
# A run that may stop early has two chances of a false verdict, and each gets half of ALPHA.
SEQUENTIAL_SHARE = 0.5
# Shares of its wealth that a bettor stakes on each unit. Small ones find a slight edge in the
# end, and large ones a rout at once.
STAKES = np.array([0.2, 0.4, 0.6, 0.8, 0.95])
# Coarser than the solver's rounding, which depends on the order of the players.
DECIMALS = 6
NARROWEST = 0.02
"""The narrowest bootstrap interval that is used. A narrower one could print with no width."""
_ESTIMATE = ("value", "low", "high")


@dataclass(frozen=True)
class Duel:
    unit: str
    first: str
    second: str
    score: float
    """The first player's score: 1, 0.5 or 0."""
    decided: bool = True
    """False if one of the duel's matches has no result, which the score counts as a forfeit."""

    def __post_init__(self) -> None:
        if self.score not in (0, 0.5, 1):
            raise ValueError(f"A duel's score is 1, 0.5 or 0, not {self.score}.")


def analyse(
    duels: Iterable[Duel],
    names: Sequence[str],
    samples: int,
    seed: int,
    stopped_early: bool = False,
    sequential: bool = False,
    zero: str | None = None,
) -> dict[str, Any]:
    """Return the ratings, pairwise comparisons and verdict that these duels give.

    `sequential` says that the run was allowed to stop early, and `stopped_early` that it did.

    Ratings are in natural-log units about their mean. Each has `elo` too: Elo points above the
    contestant that is named `zero`, or else above that mean.

    A comparison's `first` is the one ahead in it, and its `adjusted` allows for early stopping too,
    so it is always held against ALPHA. Intervals and comparisons hold however the undecided duels
    would have ended.
    """
    names, duels = sorted(names), list(duels)
    wins, undecided = _tally(duels, names), _tally(duels, names, only_undecided=True)
    ratings = _ratings(wins, undecided, names, samples, seed, zero)
    order = [names.index(row["name"]) for row in ratings]
    names, wins = [names[index] for index in order], wins[:, order][:, :, order]
    undecided = undecided[:, order][:, :, order]
    share = SEQUENTIAL_SHARE if sequential or stopped_early else 1
    comparisons = _compare(wins, undecided, names, stopped_early, share)
    verdict = _verdict(comparisons, names, stopped_early, share)
    if undecided.any():
        forfeited = _compare(wins, 0 * undecided, names, stopped_early, share)
        if _shown(forfeited) - _shown(comparisons):
            verdict += " If the unfinished matches are forfeited: "
            verdict += _verdict(forfeited, names, stopped_early, share)
    return {
        "ratings": ratings,
        "elo_zero": zero,
        "names": names,
        "wins": wins.sum(axis=0).tolist(),
        "comparisons": comparisons,
        "verdict": verdict,
    }


def settled(duels: Iterable[Duel], names: Sequence[str]) -> bool:
    """Return whether one variant has beaten every other. It is safe to ask after every round."""
    duels = list(duels)
    wins, undecided = _tally(duels, names), _tally(duels, names, only_undecided=True)
    comparisons = _compare(wins, undecided, names, True, SEQUENTIAL_SHARE)
    return _champion(comparisons, names) is not None


def sign_flip(nets: Iterable[int]) -> float:
    """Return the chance of a total this far from zero if a coin gave each net score its sign.

    Fisher (1935), "The Design of Experiments", section 21.
    """
    scores = list(nets)
    chances = np.ones(1)
    for size in sorted(abs(net) for net in scores if net):
        gap = np.zeros(size)
        chances = (np.hstack([chances, gap]) + np.hstack([gap, chances])) / 2
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return min(1.0, float(chances[np.abs(totals) >= abs(sum(scores))].sum()))


def betting(leads: Floats) -> float:
    """Return a p-value that holds whenever the run stops. Each unit's lead is from -1 to 1.

    Bettors back either side with fixed stakes, so the order of units does not matter. Between
    equals their mean wealth is a martingale, which ever reaches 1/p with chance at most p.
    Waudby-Smith and Ramdas (2024), "Estimating means of bounded random variables by betting".
    """
    stakes = np.hstack([STAKES, -STAKES])
    wealth = sorted(math.fsum(row) for row in np.log1p(np.outer(stakes, leads)))
    return math.exp(min(0, math.log(len(stakes)) - np.logaddexp.reduce(wealth)))


def holm(ps: Sequence[float]) -> list[float]:
    """Return the p-values, adjusted for multiple comparisons by Holm's method.

    Holm (1979), "A simple sequentially rejective multiple test procedure".
    """
    adjusted, highest = [1.0] * len(ps), 0.0
    for place, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        highest = max(highest, (len(ps) - place) * ps[index])
        adjusted[index] = min(1.0, highest)
    return adjusted


def _tally(duels: Iterable[Duel], names: Sequence[str], *, only_undecided: bool = False) -> Floats:
    """Return what each variant scored against each other one, for each unit in sorted order."""
    index, size = {name: place for place, name in enumerate(names)}, len(names)
    units: dict[str, Floats] = defaultdict(lambda: np.zeros((size, size)))
    for duel in duels:
        if duel.first != duel.second:
            first, second = index[duel.first], index[duel.second]
            weight = not (only_undecided and duel.decided)
            units[duel.unit][first, second] += weight * duel.score
            units[duel.unit][second, first] += weight * (1 - duel.score)
    return np.array([units[unit] for unit in sorted(units)]).reshape(len(units), size, size)


def _fit(wins: Floats) -> Fit:
    winner, loser = np.nonzero(wins)
    return fit_pairs(winner, loser, np.ones(len(winner)), wins[winner, loser], len(wins))


def _ratings(
    wins: Floats, undecided: Floats, names: Sequence[str], samples: int, seed: int, zero: str | None
) -> list[dict[str, Any]]:
    if not names:
        return []
    draws = _bootstrap(wins, samples, seed) if len(wins) and samples else None
    about_the_mean = _estimates(wins, undecided, draws, None)
    above = (
        about_the_mean if zero is None else _estimates(wins, undecided, draws, names.index(zero))
    )
    rows = zip(about_the_mean, above, names, strict=True)
    return [
        {"name": name, "rating": rating, "low": low, "high": high}
        | {"elo": {key: round(ELO * each) for key, each in zip(_ESTIMATE, own, strict=True)}}
        for (rating, low, high), own, name in sorted(rows, key=lambda row: row[0], reverse=True)
    ]


def _estimates(
    wins: Floats, undecided: Floats, draws: Floats | None, zero: int | None
) -> list[list[float]]:
    """Return each player's lead over the player `zero`, or else the mean, with its interval."""

    def leads(ratings: Floats) -> Floats:
        return ratings if zero is None else ratings - ratings[..., [zero]]

    total, in_doubt = wins.sum(axis=0), undecided.sum(axis=0)
    rating = leads(_fit(total).rating)
    # Where every unit agrees, or a variant never played, all resamples are alike. That is not
    # certainty, so the model's own interval stands in, with a unit as one duel of each pair.
    by_unit = (wins / (wins + wins.transpose(0, 2, 1)).clip(1)).sum(axis=0)
    fit = _fit(total if draws is None else by_unit)
    margin = (fit.high - fit.low) / 2
    if zero is not None:
        margin = (margin + margin[zero]) * (np.arange(len(margin)) != zero)
    low, high = rating - margin, rating + margin
    if draws is not None:
        least, most = np.quantile(leads(draws), [ALPHA / 2, 1 - ALPHA / 2], axis=0)
        low, high = np.where(most - least < NARROWEST, [low, high], [least, most])
    # Each interval is stretched by as much as losing or winning its undecided duels would move it.
    for own in np.flatnonzero(in_doubt.any(axis=0) | in_doubt.any(axis=1)):
        worst, best = total.copy(), total.copy()
        worst[own] -= in_doubt[own]
        worst[:, own] += in_doubt[own]
        best[:, own] -= in_doubt[:, own]
        best[own] += in_doubt[:, own]
        low[own] += leads(_fit(worst).rating)[own] - rating[own]
        high[own] += leads(_fit(best).rating)[own] - rating[own]
    return list((np.round([rating, low, high], DECIMALS) + 0.0).T.tolist())


def _bootstrap(wins: Floats, samples: int, seed: int) -> Floats:
    """Return the ratings of each resample, for the percentile method of Efron (1981)."""
    rng, units = np.random.default_rng(seed), len(wins)

    # With few units or few variants, most resamples give a table that was already fitted.
    @lru_cache(maxsize=1024)
    def rate(table: bytes) -> Floats:
        return _fit(np.frombuffer(table).reshape(wins.shape[1:])).rating

    draws = (np.bincount(rng.integers(units, size=units), minlength=units) for _ in range(samples))
    return np.array([rate(np.einsum("u,uij->ij", drawn, wins).tobytes()) for drawn in draws])


def _compare(
    wins: Floats, undecided: Floats, names: Sequence[str], anytime: bool, share: float
) -> list[dict[str, Any]]:
    """Test each pair, with all of its undecided duels given to the one that is behind."""
    rows: list[dict[str, Any]] = []
    decided = wins - undecided
    for first, second in combinations(range(len(names)), 2):
        if decided[:, first, second].sum() < decided[:, second, first].sum():
            first, second = second, first
        in_doubt = undecided[:, first, second] + undecided[:, second, first]
        won, lost = decided[:, first, second], decided[:, second, first] + in_doubt
        met = won + lost > 0
        nets, played = (won - lost)[met], (won + lost)[met]
        p = betting(nets / played) if anytime else sign_flip(map(round, nets.tolist()))
        lead = (nets / played).sum() if anytime else nets.sum()
        if lead < 0 and in_doubt.any():
            p = 1.0
        elif lead < 0:
            # The bets weigh units alike, so they can favour the side with fewer wins in all.
            first, second = second, first
        rows.append({"first": names[first], "second": names[second], "units": len(nets), "p": p})
    for row, adjusted in zip(rows, holm([row["p"] for row in rows]), strict=True):
        row["adjusted"] = min(1.0, adjusted / share)
        row["significant"] = row["adjusted"] <= ALPHA
    return rows


def _shown(comparisons: list[dict[str, Any]]) -> set[tuple[str, str]]:
    return {(row["first"], row["second"]) for row in comparisons if row["significant"]}


def _champion(comparisons: list[dict[str, Any]], names: Sequence[str]) -> str | None:
    winners = [row["first"] for row in comparisons if row["significant"]]
    return next((name for name in winners if winners.count(name) == len(names) - 1), None)


def _verdict(
    comparisons: list[dict[str, Any]], names: Sequence[str], stopped_early: bool, share: float
) -> str:
    if not comparisons:
        return "With fewer than two players there is nothing to compare: no difference shown."
    shown = [row for row in comparisons if row["significant"]]
    if not shown:
        return _no_difference(comparisons, share)
    test = "sequential test" if stopped_early else "sign-flip test"
    if champion := _champion(comparisons, names):
        shown = [row for row in shown if row["first"] == champion]
        rest = shown[0]["second"] if len(shown) == 1 else "every other variant"
        claim, caveat = f"{champion} is better than {rest}", ""
    else:
        beaten = defaultdict(list)
        for row in shown:
            beaten[row["first"]].append(row["second"])
        claim = "; ".join(f"{one} is better than {', '.join(rest)}" for one, rest in beaten.items())
        caveat = " No variant is shown to be better than all the others."
    # Rounded up, so that the bound is true as printed.
    p = max(1, math.ceil(1000 * max(row["adjusted"] for row in shown))) / 1000
    return f"{claim} ({test}, corrected p at most {p:g}).{caveat}"


def _no_difference(comparisons: list[dict[str, Any]], share: float) -> str:
    units = max(row["units"] for row in comparisons)
    # Winning every one of n units gives p = 2 / 2**n.
    needed = math.ceil(math.log2(2 * len(comparisons) / (ALPHA * share)))
    if units < needed:
        return (
            f"With {units} unit{'s' * (units != 1)}, no difference shown. That is too few units "
            f"for any verdict: even a clean sweep needs {needed}, so play more rounds."
        )
    return (
        f"After {units} units, no difference shown at the {ALPHA:.0%} level. "
        "That does not make the players equal: more rounds may tell them apart."
    )
