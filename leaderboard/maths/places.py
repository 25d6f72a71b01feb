"""Turning strengths into one board: each player's lead, its margins and its section."""

from dataclasses import dataclass

import numpy as np

from arena_games.yardstick.rating import Z_95
from leaderboard.maths.comparisons import Bools, Floats, Ints, total
from leaderboard.maths.strengths import Strengths
from leaderboard.rules import (
    FIRST_PROVISIONAL,
    LEAST_GAMES,
    LEAST_SUPPORT,
    MATCHES_FOR_A_GAME,
    PROVISIONAL_MATCHES,
    SHARE_OF_GAMES,
    UNLINKED,
)


@dataclass(frozen=True)
class Places:
    """One board's figures, with an entry for each player. Leads and margins are in log-odds."""

    lead: Floats
    """The lead over the anchor, or over the group's average if no matches link to the anchor."""
    anchored: Bools
    margin: Floats
    """Half the 95% interval for comparing players on this board."""
    lead_margin: Floats
    """Half the 95% interval of the lead, which includes the anchor's own error."""
    credited: Floats
    section: Ints


def place(fit: Strengths, weights: Floats) -> Places:
    """Return every player's figures on the board that gives the games these weights.

    `weights` has an entry for each of the fit's games, and then for any that nobody played.
    """
    every = weights / weights.sum()
    shares = every[: len(fit.advantages)]
    strength = fit.by_game @ shares + (1 - shares.sum()) * fit.general
    anchor, say, size = fit.field.anchor, fit.field_weights(), len(strength)
    average = total(fit.group, say * strength, size) / total(fit.group, say, size).clip(1e-9)
    anchored, zero = np.zeros(size, bool), average[fit.group]
    if anchor is not None:
        anchored = fit.group == fit.group[anchor]
        zero[anchored] = strength[anchor]
    relative, of_lead = fit.variances(shares, float(every @ every))
    credited = fit.credited[:, shares > 0]
    provisional = _provisional(fit, credited, int(np.count_nonzero(weights)))
    return Places(
        lead=strength - zero,
        anchored=anchored,
        margin=Z_95 * np.sqrt(relative),
        lead_margin=Z_95 * np.sqrt(np.where(anchored, of_lead, relative)),
        credited=credited.sum(axis=1),
        section=_sections(fit, provisional, anchored),
    )


def _provisional(fit: Strengths, credited: Floats, games: int) -> Bools:
    # Allow for rounding error, because credit is a sum of fractions.
    thin = (credited.sum(axis=1) < PROVISIONAL_MATCHES - 0.01) | (fit.support < LEAST_SUPPORT)
    if games > 1:
        breadth = (credited / MATCHES_FOR_A_GAME).clip(0, 1).sum(axis=1)
        # If few games are played, half the coverage of the player with the most is enough.
        broadest = np.zeros(len(thin))
        np.maximum.at(broadest, fit.group, breadth * ~_house(fit))
        asked = np.minimum(broadest[fit.group] / 2, SHARE_OF_GAMES * games).clip(LEAST_GAMES)
        thin |= breadth < asked - 0.01
    if (anchor := fit.field.anchor) is not None:
        # The anchor's rating is fixed, so it is ranked whenever anybody else in its group is.
        others = fit.group == fit.group[anchor]
        others[anchor] = False
        thin[anchor] = thin[others].all()
    # A lone ranked player gets no rank: it would mean nothing, and could hide that a provisional
    # player is ahead.
    return np.asarray(thin | (np.bincount(fit.group, ~thin)[fit.group] < 2))


def _house(fit: Strengths) -> Bools:
    return np.asarray(fit.field.uneven | (np.arange(len(fit.group)) == fit.field.anchor))


def _sections(fit: Strengths, provisional: Bools, anchored: Bools) -> Ints:
    """Return the section of the board in which each player is listed.

    Groups are chosen by age and never by size, so that newcomers cannot unlink anybody.
    """
    real = np.arange(len(anchored)) < len(anchored) - 1
    linked = real & (np.bincount(fit.group[:-1], minlength=len(real))[fit.group] > 1)
    chosen = {
        int(fit.group[among].min()) for among in (anchored, linked, fit.established) if among.any()
    }
    ranked = anchored & ~provisional & ~_house(fit)
    order = sorted(chosen, key=lambda group: (group not in fit.group[ranked], group))
    section = np.full(len(anchored), UNLINKED)
    for number, group in enumerate(order):
        section = np.where(fit.group == group, number + FIRST_PROVISIONAL * provisional, section)
    return section
