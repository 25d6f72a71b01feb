import numpy as np
import pytest

from leaderboard.maths.bradley_terry import NoFiniteRating, fit_pairs, fit_seats, rank_ranges
from tests.harness.interval_coverage import SCENARIOS, coverage

# The 1987 American League East: each home team's wins and losses against each visitor.
# From Agresti, Categorical Data Analysis (2002), as given in the R package BradleyTerry2.
BASEBALL = [
    [(0, 0), (4, 3), (4, 2), (4, 3), (6, 1), (4, 2), (6, 0)],  # Milwaukee
    [(3, 3), (0, 0), (4, 2), (4, 3), (6, 0), (6, 1), (4, 3)],  # Detroit
    [(2, 5), (4, 3), (0, 0), (2, 4), (4, 3), (4, 2), (6, 0)],  # Toronto
    [(3, 3), (5, 1), (2, 5), (0, 0), (4, 3), (4, 2), (6, 1)],  # New York
    [(5, 1), (2, 5), (3, 3), (4, 2), (0, 0), (5, 2), (6, 0)],  # Boston
    [(2, 5), (3, 3), (3, 4), (4, 3), (4, 2), (0, 0), (2, 4)],  # Cleveland
    [(2, 5), (1, 5), (1, 6), (2, 4), (1, 6), (3, 4), (0, 0)],  # Baltimore
]
EVEN = [(0, 1), (1, 0), (1, 2), (2, 1), (0, 2), (2, 0)] * 3


def fit(matches, players, uncounted=(), prior=0.5):
    """Each match lists its players, winner first. `uncounted` has (match, seat)."""
    seats = [
        (match, player, seat, seat, -1, (match, seat) not in uncounted)
        for match, order in enumerate(matches)
        for seat, player in enumerate(order)
    ]
    return fit_seats(*zip(*seats, strict=True), players, prior)


def baseball(sides):
    seats = []
    for home, away in np.ndindex(7, 7):
        wins, losses = BASEBALL[home][away]
        for lost in [0] * wins + [1] * losses:
            match = len(seats)
            seats += [(match, home, 0, lost, sides[0], 1), (match, away, 1, 1 - lost, sides[1], 1)]
    return fit_seats(*zip(*seats, strict=True), 7, prior=0)


def test_the_published_baseball_ratings():
    rating = baseball((-1, -1)).rating
    published = [1.5814, 1.4364, 1.2945, 1.2476, 1.1077, 0.6839, 0]
    assert rating - rating[-1] == pytest.approx(published, abs=1e-4)


def test_the_published_home_advantage():
    home, away = baseball((0, 1)).advantage
    assert home - away == pytest.approx(0.3023, abs=1e-4)


def test_the_example_in_wikipedia():
    first, second = [0, 0, 0, 0, 1, 1, 2, 2], [1, 1, 3, 3, 2, 2, 3, 3]
    result = fit_pairs(first, second, [1, 0] * 4, [2, 3, 1, 4, 5, 3, 1, 3], 4, prior=0)
    assert np.exp(result.rating) == pytest.approx([0.640, 1.043, 0.660, 2.270], abs=5e-4)


@pytest.mark.parametrize("name", ["duels with ties", "four seats, ranked"])
def test_intervals_cover_the_truth(name):
    assert 0.93 <= coverage(SCENARIOS[name], trials=150) <= 0.97


def test_order_and_names_do_not_matter():
    rng = np.random.default_rng(1)
    match, seat = np.divmod(np.arange(400), 4)
    player, rank, counted = rng.integers(9, size=400), rng.integers(3, size=400), rng.random(400)
    seats = np.array([match, player, seat // 2, rank, seat, counted > 0.1])
    before, renamed = fit_seats(*seats, 9), rng.permutation(9)
    seats[0], seats[1] = -7 * match, renamed[player]
    after = fit_seats(*seats[:, rng.permutation(400)], 9)
    assert after.rating[renamed] == pytest.approx(before.rating)
    assert after.high[renamed] == pytest.approx(before.high)


def test_pairs_and_seats_agree():
    duels = [*EVEN, (0, 1), (0, 2)]
    pairs, seats = fit_pairs(*zip(*duels, strict=True), [1] * 20, 1, 3), fit(duels, 3)
    assert pairs.low == pytest.approx(seats.low)
    assert pairs.high == pytest.approx(seats.high)


def test_a_forfeit_lowers_its_player_and_moves_nobody_else():
    before, after = fit(EVEN, 3), fit([*EVEN, (0, 1)], 3, uncounted={(len(EVEN), 0)})
    assert after.low[1] < after.rating[1] < before.rating[1] - 0.1
    assert after.rating[[0, 2]] == pytest.approx(before.rating[[0, 2]])
    assert after.high[[0, 2]] == pytest.approx(before.high[[0, 2]])


def test_a_forfeit_connects_its_player_but_not_the_opponent():
    result = fit([(0, 3), (4, 0), *EVEN], 5, uncounted={(0, 0), (1, 0)})
    assert result.connected.tolist() == [True, True, True, True, False]


def test_only_the_largest_group_is_connected():
    result = fit([*EVEN, (0, 1), (3, 4)], 6, prior=0)
    assert result.connected.tolist() == [True] * 3 + [False] * 3
    assert result.rating[:3].sum() == pytest.approx(0)


def test_names_never_choose_between_groups():
    assert fit([(0, 1), (2, 3), (3, 2)], 4).connected.tolist() == [False, False, True, True]
    assert not fit([(0, 1), (2, 3)], 4).connected.any()


@pytest.mark.parametrize("wins", [1, 3, 50])
def test_an_unbeaten_player_has_a_wide_interval(wins):
    result = fit(EVEN * 20 + [(3, 0)] * wins, 4)
    assert result.high[3] - result.low[3] > 3.5


@pytest.mark.parametrize("more", [[(3, 0)], [(0, 3)], [(3, 4), (4, 3), (3, 0)]])
def test_without_a_prior_a_runaway_is_named(more):
    with pytest.raises(NoFiniteRating) as raised:
        fit(EVEN + more, 5, prior=0)
    assert 3 in raised.value.players


@pytest.mark.parametrize("prior", [0, 0.5])
def test_a_side_that_always_wins_stays_finite(prior):
    match, seat = np.divmod(np.arange(2000), 2)
    result = fit_seats(match, (match + seat) % 2, seat, seat, seat, seat >= 0, 2, prior)
    assert 2 < result.advantage[0] < 10
    assert result.rating == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize("prior", [0, 0.5])
def test_players_who_never_swap_sides_cannot_be_told_apart(prior):
    match, seat = np.divmod(np.arange(2000), 2)
    result = fit_seats(match, seat, seat, seat ^ (match % 4 == 0), seat, seat >= 0, 2, prior)
    assert result.low[0] < result.high[1] < 50


def test_rank_ranges_follow_overlaps():
    best, worst = rank_ranges([3, 1, 0, -2], [4, 2, 1, -1])
    assert (best.tolist(), worst.tolist()) == ([1, 2, 2, 4], [1, 3, 3, 4])


def test_beating_a_team_of_four_alone_weighs_one_match_in_all():
    teams = [0, 1, 1, 1, 1]
    found = fit_seats([0] * 5, range(5), teams, teams, [-1] * 5, [True] * 5, 5)
    quarters = fit_pairs([0] * 4, range(1, 5), [1] * 4, 0.25, 5)
    assert found.rating == pytest.approx(quarters.rating)
