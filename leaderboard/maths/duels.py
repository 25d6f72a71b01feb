"""A game's matches broken into duels, each seen from the side of one seat."""

from dataclasses import dataclass, fields, replace

import numpy as np

from leaderboard.maths.comparisons import Bools, Floats, Ints, seats_together


@dataclass(frozen=True)
class Duels:
    """Arrays of duels, each of which is evidence about its `player` only.

    Two opposed seats that both count give two duels.
    """

    seat: Ints
    """The position of the player's seat in the table that the duels were made from."""
    player: Ints
    side: Ints
    opponent: Ints
    opponents_side: Ints
    score: Floats
    weight: Floats
    mutual: Bools
    """False if only this seat counts, as when its own error ended the match."""
    handicap: Floats
    """The known addition to the player's lead, in log-odds, where a level holds either seat."""

    def where(self, keep: Bools) -> "Duels":
        if keep.all():
            return self
        return Duels(*(getattr(self, field.name)[keep] for field in fields(self)))

    def renumbered(self, number: Ints) -> "Duels":
        return replace(self, player=number[self.player], opponent=number[self.opponent])

    def joined(self, other: "Duels") -> "Duels":
        columns = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return Duels(*map(np.concatenate, columns))


def between_seats(
    match: Ints, player: Ints, side: Ints, team: Ints, rank: Ints, counted: Bools, bonus: Floats
) -> Duels:
    """Return the duels between the opposed seats of each match.

    A lower rank is better. No seat's duels weigh more than one in all. `bonus` is how much stronger
    than its player each seat is known to be.
    """
    order = np.argsort(match, stable=True)
    one, other = (order[seats] for seats in seats_together(match[order]))
    opposed = team[one] != team[other]
    one, other = one[opposed], other[opposed]
    own, other = np.concatenate([one, other]), np.concatenate([other, one])
    opponents = np.bincount(own, minlength=len(match))
    keep = counted[own] & (player[own] != player[other])
    own, other = own[keep], other[keep]
    return Duels(
        seat=own,
        player=player[own],
        side=side[own],
        opponent=player[other],
        opponents_side=side[other],
        score=0.5 + 0.5 * np.sign(rank[other] - rank[own]),
        weight=1 / np.maximum(opponents[own], opponents[other]),
        mutual=counted[other],
        handicap=bonus[own] - bonus[other],
    )
