from itertools import permutations

import pytest

from leaderboard.maths.skill import Skill, rate

NEW = Skill()


def test_two_new_players_get_the_published_values():
    """From Jeff Moser's test cases for the TrueSkill paper."""
    assert rate([[NEW], [NEW]], [0, 1]) == [
        [pytest.approx((29.396, 7.171), abs=5e-4)],
        [pytest.approx((20.604, 7.171), abs=5e-4)],
    ]
    assert rate([[NEW], [NEW]], [0, 0]) == [[pytest.approx((25, 6.458), abs=5e-4)]] * 2


def test_equal_players_who_tie_stay_equal():
    _, *tied = rate([[NEW]] * 5, [0, 1, 1, 1, 1])
    assert len({skill for (skill,) in tied}) == 1


def test_the_order_of_seats_changes_nothing():
    entries = [(Skill(20, 3), 0), (Skill(25, 5), 1), (Skill(30, 2), 1), (NEW, 1)]
    answers = set()
    for order in permutations(entries):
        after = rate([[skill] for skill, _ in order], [rank for _, rank in order])
        answers.add(frozenset((entry, new) for entry, (new,) in zip(order, after, strict=True)))
    assert len(answers) == 1


@pytest.mark.parametrize("ranks", [[0, 1], [1, 0]])
def test_over_random_roles_uneven_teams_gain_nothing(ranks):
    village, mafia = rate([[NEW] * 5, [NEW] * 2], ranks)
    assert abs(village[0].mu - 25) > 1
    assert sum(skill.mu - 25 for skill in village + mafia) == pytest.approx(0, abs=1e-9)


def test_an_upset_across_any_gap_is_rated():
    (winner,), (loser,) = rate([[Skill(-200, 1)], [Skill(200, 1)]], [0, 1])
    assert -200 < winner.mu < -190
    assert 190 < loser.mu < 200


def test_unweighted_uneven_teams_get_the_published_values():
    """Jeff Moser's one-on-two case."""
    (alone,), pair = rate([[NEW], [NEW, NEW]], [0, 1], weighted=False)
    assert alone == pytest.approx((33.730, 7.317), abs=0.001)
    assert pair == [pytest.approx((16.270, 7.317), abs=0.001)] * 2
