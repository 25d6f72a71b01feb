"""The duels that a match is broken into."""

import numpy as np

from leaderboard.maths.duels import between_seats


def duels(players, teams, bonus=None):
    """Break up one match, which its teams finished in the order of their numbers."""
    nothing, teams = np.zeros(len(players), int), np.array(teams)
    bonus = np.array(bonus or nothing, float)
    return between_seats(nothing, np.array(players), nothing, teams, teams, nothing == 0, bonus)


def test_no_seat_of_uneven_teams_weighs_more_than_one_match():
    found = duels(range(5), [0, 1, 1, 1, 1])
    assert np.bincount(found.seat, found.weight).tolist() == [1, 0.25, 0.25, 0.25, 0.25]


def test_copies_of_a_player_have_no_duel_with_each_other():
    found = duels([7, 7, 8], [0, 1, 2])
    assert sorted(zip(found.player, found.opponent, strict=True)) == [(7, 8)] * 2 + [(8, 7)] * 2


def test_a_levels_known_strength_counts_from_both_seats():
    found = duels([0, 1], [0, 1], bonus=[2, 0])
    assert dict(zip(found.player, found.handicap, strict=True)) == {0: 2, 1: -2}
