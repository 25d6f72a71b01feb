"""Ratings against the bots' levels, and the suites that use them."""

import random
from statistics import fmean

import pytest

from arena_games.bots import MIXED_LEVELS, ratings
from tests.harness.simulated_suite import WAYS, evaluate
from tournaments.analysis import levels
from tournaments.config import suites
from tournaments.config.profiles import ProfileError

RATED = {level: ratings.of_levels("Chess-v0")[level] for level in MIXED_LEVELS}


def evidence(opponent, *scores):
    return levels.Evidence(
        RATED["level-5"], [levels.DealResult(opponent, score, 2) for score in scores]
    )


def test_three_points_in_four_is_a_lead_of_191():
    assert evidence(300, *[1, 0.5] * 200).rating == pytest.approx(491, abs=2)


def test_the_next_level_follows_the_results():
    middle = RATED["level-3"]
    assert evidence(middle, 0, 0, 0).most_telling(RATED) == "level-0"
    assert evidence(middle, *[0.5] * 9).most_telling(RATED) == "level-3"
    assert evidence(middle, 1, 1, 1).most_telling(RATED) == "level-5"


def test_losing_everything_gives_a_finite_rating_with_a_wide_interval():
    rating, margin = levels.overall({"Chess-v0": evidence(0, *[0] * 6)})
    assert -levels.REACH < rating < -300
    assert margin > 150


def test_the_adaptive_suite_covers_the_truth_with_under_half_the_fixed_ones_matches():
    strengths = [random.Random(seed).uniform(-0.1, 1.1) for seed in range(60)]
    found = [evaluate(s, WAYS["adaptive"], 60, n) for n, s in enumerate(strengths)]
    fixed = [evaluate(s, WAYS["reference only"], 60, 1) for s in strengths[:6]]

    assert fmean(each.covered for each in found) >= 0.85
    assert fmean(each.matches for each in found) < fmean(each.matches for each in fixed) / 2


@pytest.mark.parametrize("name", suites.NAMES)
def test_a_built_in_suite_is_rated_unless_it_is_one_of_the_first_two(name):
    suite = suites.find(name)
    assert suite.is_rated != name.startswith("arena-eval")
    assert suite.profile({"name": "mine", "agent": "mine:play"}, 1).rounds == suite.size


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("size: 3", "games: this key is required"),
        ("games: [Chses]", "Did you mean Chess-v0"),
        ("games: [Nim]\nopponents:\n  - {name: a, bot: level-9}", "line 3: opponents"),
        ("games: [Nim]\nmodel: m", "It belongs in a contestant, under opponents"),
        ("games: [Nim]\nopponents: [{name: a, agent: my.py:f}]", "must be module:name"),
        ("games: [Nim]\nopponents: [{name: a, agent: 'm:f', model: x}]", "Remove agent, or model"),
        ("games: [Nim-v0-large]\nprecision: 50", "Only those have measured ratings"),
    ],
)
def test_a_mistake_in_a_suite_is_named(tmp_path, text, said):
    (tmp_path / "suite.yaml").write_text(text)
    with pytest.raises(ProfileError, match=said):
        suites.find(str(tmp_path / "suite.yaml")).profile({"name": "mine", "bot": "random"}, 1)
