"""TrueSkill (Herbrich, Minka and Graepel, 2006) for any shape of match. Pure functions."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import trueskill

_DEFAULTS = trueskill.TrueSkill()
BETA: float = _DEFAULTS.beta
"""The spread of a player's performance from match to match."""
_WIDEST_GAP = 24
"""The cap on the gap between skills in a match, in betas, which is about 100 points.

The library's arithmetic fails at a little over twice that.
"""


class Skill(NamedTuple):
    mu: float = _DEFAULTS.mu
    sigma: float = _DEFAULTS.sigma


def rate(
    teams: Sequence[Sequence[Skill]],
    ranks: Sequence[int],
    model: Any = _DEFAULTS,
    *,
    weighted: bool = True,
) -> list[list[Skill]]:
    """Return the skills after a match. The lowest rank won, and equal ranks tied.

    Unweighted, a team is the sum of its members, as in the paper.
    """
    if len(teams) < 2:
        return [list(team) for team in teams]
    # The library's answer depends on the order of tied teams, so that order must not be the seats'.
    keys = [(rank, tuple(sorted(team))) for rank, team in zip(ranks, teams, strict=True)]
    ordered = sorted(keys)
    centre = fmean(skill.mu for team in teams for skill in team)
    reach = _WIDEST_GAP / 2 * model.beta
    before = [
        [
            model.create_rating(min(max(mu, centre - reach), centre + reach), sigma)
            for mu, sigma in team
        ]
        for _, team in ordered
    ]
    weights = _weights([len(team) for team in before]) if weighted else None
    after = model.rate(before, [rank for rank, _ in ordered], weights)
    # Equal players who tied get the mean of what the library gave them.
    answers = defaultdict(list)
    for key, old_team, new_team in zip(ordered, before, after, strict=True):
        for skill, old, new in zip(key[1], old_team, new_team, strict=True):
            answers[key, skill].append((skill.mu + new.mu - old.mu, new.sigma))
    return [
        [Skill(*map(fmean, zip(*answers[key, skill], strict=True))) for skill in team]
        for key, team in zip(keys, teams, strict=True)
    ]


def _weights(sizes: list[int]) -> list[list[float]]:
    """Return weights that make a team as strong as its mean member, and not their sum.

    That is because a game balances uneven sides. The scale leaves even teams at weight 1, and keeps
    the library's draw margin right.
    """
    scale = math.sqrt(sum(sizes) / sum(1 / size for size in sizes))
    return [[scale / size] * size for size in sizes]
