"""Who was compared with whom: the pairs of seats in each match, and the groups that they link."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Pairs:
    """Weighted comparisons. `first` and `second` have a row of players, then any row of sides."""

    first: Ints
    second: Ints
    score: Floats
    weight: Floats

    def where(self, keep: Bools) -> "Pairs":
        if keep.all():
            return self
        first, second = self.first.compress(keep, axis=1), self.second.compress(keep, axis=1)
        return Pairs(first, second, self.score[keep], self.weight[keep])

    def flipped(self) -> "Pairs":
        return Pairs(self.second, self.first, 1 - self.score, self.weight)

    def joined(self, other: "Pairs") -> "Pairs":
        return Pairs(
            np.hstack([self.first, other.first]),
            np.hstack([self.second, other.second]),
            np.hstack([self.score, other.score]),
            np.hstack([self.weight, other.weight]),
        )

    def merged(self, size: int) -> "Pairs":
        """Return one pair for each line-up, with the mean score. Indexes must be below `size`."""
        key = np.zeros(len(self.score), np.int64)
        for row in (*self.first, *self.second):
            key = key * size + row
        distinct, cell = np.unique(key, return_inverse=True)
        weight = total(cell, self.weight, len(distinct))
        score = total(cell, self.weight * self.score, len(distinct)) / weight
        rows = np.array(np.unravel_index(distinct, (size,) * (2 * len(self.first))))
        return Pairs(rows[: len(self.first)], rows[len(self.first) :], score, weight)


def total(index: Ints, amount: Floats, size: int) -> Floats:
    return np.bincount(index, amount, size).astype(np.float64, copy=False)


def seats_together(match: Ints) -> tuple[Ints, Ints]:
    """Return the positions of every two seats of one match, given seats sorted by match."""
    seats = np.flatnonzero(match[1:] == match[:-1])
    firsts, seconds, gap = [seats], [seats + 1], 1
    while len(seats):
        gap += 1
        seats = seats[seats + gap < len(match)]
        seats = seats[match[seats + gap] == match[seats]]
        firsts.append(seats)
        seconds.append(seats + gap)
    return np.concatenate(firsts), np.concatenate(seconds)


def reached(start: int, source: Ints, target: Ints, players: int) -> Bools:
    """Return which players `start` can reach along the edges from `source` to `target`."""
    seen: Bools = np.arange(players) == start
    while (onward := seen[source] & ~seen[target]).any():
        seen[target[onward]] = True
    return seen


def groups(first: Ints, second: Ints, players: int) -> Ints:
    """Return each player's connected component, labelled by its lowest member.

    The algorithm is that of Shiloach and Vishkin (1982).
    """
    group = np.arange(players)
    while (group[first] != group[second]).any():
        one, other = group[first], group[second]
        np.minimum.at(group, np.maximum(one, other), np.minimum(one, other))
        while (group != group[group]).any():
            group = group[group]
    return group


def main_group(pairs: Pairs, players: int) -> Bools:
    """Return a mask of the connected group with the most players, then the most matches.

    It is empty if two groups tie in every respect but their names.
    """
    group = groups(pairs.first[0], pairs.second[0], players)
    both = pairs.joined(pairs.flipped())
    played = total(both.first[0], both.weight, players)
    won = total(both.first[0], both.weight * both.score, players)
    sizes = np.bincount(group, minlength=1)

    def claim(label: int) -> tuple[float, list[tuple[float, float]]]:
        members = group == label
        records = zip(played[members].round(6), won[members].round(6), strict=True)
        return round(played[members].sum(), 6), sorted(records, reverse=True)

    largest = np.flatnonzero(sizes == max(2, sizes.max())).tolist()
    claims = [claim(label) for label in largest]
    if not claims or claims.count(max(claims)) > 1:
        return np.zeros(players, bool)
    return np.asarray(group == largest[claims.index(max(claims))])


def runaways(pairs: Pairs, group: Bools) -> Bools:
    """Return a mask of some of `group` who never lost to the rest, or never beat them.

    Without a prior, ratings are finite only if there are none (Ford 1957, "Solution of a ranking
    problem from binary comparisons").
    """
    both = pairs.joined(pairs.flipped())
    wins = both.where(both.score > 1e-12)
    winner, loser, players = wins.first[0], wins.second[0], len(group)
    extreme = group & ~(np.isin(np.arange(players), winner) & np.isin(np.arange(players), loser))
    if extreme.any() or not group.any():
        return extreme
    for source, target in ((winner, loser), (loser, winner)):
        inside = reached(int(group.argmax()), source, target, players)
        if (outside := group & ~inside).any():
            return inside if inside.sum() <= outside.sum() else outside
    return extreme
