"""How two sides share the seats of one deal, so that neither has an edge."""

from collections.abc import Sequence
from statistics import fmean

Seats = frozenset[int]


def sides(teams: Sequence[int]) -> list[Seats]:
    """Return the seats of each team.

    In a deal, one side plays each of these in turn, and the other side plays the remaining seats.
    """
    return [
        frozenset(seat for seat, its in enumerate(teams) if its == team)
        for team in dict.fromkeys(teams)
    ]


def points(own: Seats, rewards: Sequence[float]) -> float:
    """Return 1, 0.5 or 0 if the mean reward of the `own` seats beats, ties or trails the rest's."""
    lead = fmean(rewards[seat] for seat in own) - fmean(
        reward for seat, reward in enumerate(rewards) if seat not in own
    )
    return (1 + (lead > 0) - (lead < 0)) / 2
