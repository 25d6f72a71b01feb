"""A rating from results against levels, and the deals that a suite chooses by it."""

import random
from dataclasses import replace
from statistics import fmean

import pytest

from arena_games.bots import MIXED_LEVELS, rating_levels, ratings
from arena_games.yardstick import rating, scoring
from arena_games.yardstick.rating import DealResult, Evidence
from arena_games.yardstick.suites import STANDARD

RATED = {level: ratings.of_levels("Chess-v0")[level] for level in MIXED_LEVELS}
TOP = RATED["level-5"]


def evidence(opponent, *scores):
    return Evidence(TOP, [DealResult([opponent] * 2, [score] * 2) for score in scores])


def test_three_points_in_four_is_a_lead_of_191():
    assert evidence(300, *[1, 0.5] * 200).rating.value == 491


def test_the_next_level_follows_the_results():
    middle = RATED["level-3"]
    assert evidence(middle, 0, 0, 0).most_telling(RATED) == "level-0"
    assert evidence(middle, *[0.5] * 9).most_telling(RATED) == "level-3"
    assert evidence(middle, 1, 1, 1).most_telling(RATED) == "level-5"


def test_a_clean_sweep_gives_a_bound_and_a_value_that_does_not_drift():
    won = [evidence(TOP, *[1] * deals).rating.as_json() for deals in (3, 15, 50)]
    lost = [evidence(0, *[0] * deals).rating.as_json() for deals in (3, 15, 50)]

    assert {(each["value"], each["high"]) for each in won} == {(TOP + 200, None)}
    assert TOP - 100 < won[0]["low"] < won[1]["low"] < won[2]["low"] <= TOP + 200
    assert {(each["value"], each["low"]) for each in lost} == {(-400, None)}
    assert 0 > lost[0]["high"] > lost[1]["high"] > lost[2]["high"] >= -400


def test_a_mean_is_only_a_bound_if_most_of_its_games_are():
    beyond, within = evidence(TOP, 1, 1, 1).rating, evidence(300, 1, 0, 0.5).rating

    assert rating.mean_of([beyond, within, within]).as_json()["high"] is not None
    assert rating.mean_of([beyond, beyond, within]).as_json()["high"] is None


def test_the_interval_of_an_adaptive_suite_holds_a_simulated_players_rating():
    def is_covered(rng):
        truths, found = [rng.uniform(-100, TOP) for _ in range(4)], []
        for truth in truths:
            seen = Evidence(TOP)
            for _ in range(8):
                level = RATED[seen.most_telling(RATED)]
                points = [rng.random() < 1 / (1 + 10 ** ((level - truth) / 400)) for _ in "ab"]
                seen = Evidence(TOP, [*seen.deals, DealResult([level] * 2, points)])
            found.append(seen.rating)
        mean = rating.mean_of(found)
        return mean.low <= fmean(truths) <= mean.high

    assert 0.91 <= fmean(is_covered(random.Random(seed)) for seed in range(200)) <= 0.99


def test_levels_are_fitted_to_their_results_and_keep_the_ratings_that_they_have():
    results = {(6, 5): [1, 1, 1, 0] * 500, (7, 6): [1, 0] * 500}
    fitted, errors = rating_levels.fit(results, list(RATED.values()), 8)

    assert fitted == pytest.approx([*RATED.values(), TOP + 191, TOP + 191], abs=1)
    assert errors[5] == 0 < errors[6] < errors[7] < 20


def test_money_goes_first_to_a_deal_of_each_game_that_it_can_pay_for():
    games = {"Nim-v0": 3, "PigDice-v0": 1, "TicTacToe-v0": 3}
    suite = replace(STANDARD["arena-eval-3"], games=[*games], deals_a_round=games)
    costs = {"Nim-v0": 1, "PigDice-v0": 10, "TicTacToe-v0": 2}

    def bought(money):
        return [deal.game[0] for deal in suite.next_deals({}, {}, costs, money)]

    assert bought(1) == []
    assert bought(6) == ["N", "T", "N"]
    assert bought(20) == ["N", "P", "T"]
    assert len(bought(100)) == len(suite.next_deals({}, {})) == 7


def test_mixed_levels_are_never_fitted_as_falling():
    results = {
        (2, 0): [1] * 9 + [0],
        (3, 1): [1, 0] * 5,
        (5, 3): [1, 0, 0] * 3,
        (5, 0): [1, 1, 0] * 3,
    }
    fitted, _ = rating_levels.fit(results, [], 6)

    assert fitted == sorted(fitted) and fitted[0] == 0 < fitted[-1]


def test_leaving_a_lucky_match_unfinished_gains_nothing():
    def value(*more):
        played = [match(n, n % 2, luck=-0.2) for n in range(6)]
        return scoring.of_ratings(STANDARD["quick"], [*played, *more])["score"]["value"]

    def match(deal, points, **assessment):
        facts = {"game": "Nim-v0", "opponent": "level-3", "assessment": assessment}
        return scoring.Record(deal=str(deal), points=points, **facts)

    assert value() > ratings.of_levels("Nim-v0")["level-3"]
    assert value(match(9, 0)) < value(match(9, 0, luck=1)) < value()


def test_deals_that_scatter_less_give_a_narrower_interval():
    def width(seen):
        return seen.rating.high - seen.rating.low

    steady, wild = evidence(300, *[0.5] * 20), evidence(300, *[0, 1] * 10)
    assert steady.rating.value == wild.rating.value == 300
    assert width(steady) < width(wild) / 2
    assert width(replace(steady, usual_scatter=0.25)) == pytest.approx(width(steady) / 2, abs=2)


def test_a_mean_follows_its_weights_and_keeps_the_sides_of_its_interval_apart():
    parts = [rating.Rating(100, 96, 140), rating.Rating(500, 484, 660)]
    assert rating.mean_of(parts, [3, 1]) == rating.Rating(200, 195, 250)


def test_a_mean_with_half_of_its_games_at_an_end_is_no_bound():
    within = evidence(300, 1, 0, 0.5).rating
    for beyond in (evidence(TOP, 1, 1, 1).rating, evidence(0, 0, 0, 0).rating):
        assert None not in rating.mean_of([beyond, within]).as_json().values()


def test_a_suite_is_precise_at_half_its_intervals_width_once_each_game_has_three_deals():
    three, two = evidence(300, 1, 0, 0.5), evidence(300, 1, 0)
    margin = (three.rating.high - three.rating.low) / 2

    assert rating.is_precise({"a": three}, margin)
    assert not rating.is_precise({"a": three}, margin - 1)
    assert not rating.is_precise({"a": three, "b": two}, 10_000)
