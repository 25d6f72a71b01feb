import json
import random
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from leaderboard.maths.bradley_terry import fit_pairs
from tournaments.analysis.verdicts import Duel, analyse, betting, holm, settled, sign_flip


def play(strengths, units, rng, start=0):
    """Each variant has one result a unit, so that unit's duels are dependent."""
    duels = []
    for unit in range(start, start + units):
        result = {name: round(rng.gauss(mean, 1) * 2) for name, mean in strengths.items()}
        for a, b in combinations(strengths, 2):
            score = 0.5 if result[a] == result[b] else float(result[a] > result[b])
            duels.append(Duel(f"{unit:03}", a, b, score))
    return duels


def sweep(units, first="a", second="b"):
    return [Duel(str(unit), first, second, 1) for unit in range(units)]


def test_a_planted_stronger_variant_wins():
    duels = play({"a": 0, "b": 2, "c": 0}, 20, random.Random(1))
    report = analyse(duels, "abc", 200, 42)
    best, second, _ = report["ratings"]
    assert best["high"] > best["rating"] > best["low"] > second["high"]
    assert report["verdict"].startswith("b is better than every other variant")
    assert json.loads(json.dumps(report, allow_nan=False)) == report


@pytest.mark.parametrize("names", ["ab", "abcd"])
@pytest.mark.parametrize("sequential", [False, True])
def test_identical_variants_are_seldom_called_different(names, sequential):
    rng, trials, wrong = random.Random(7), 300, 0
    for _ in range(trials):
        duels, stopped = [], False
        for start in range(0, 20, 4):
            duels += play(dict.fromkeys(names, 0), 4, rng, start)
            if stopped := sequential and settled(duels, names):
                break
        report = analyse(duels, names, 0, 0, stopped, sequential)
        different = any(row["significant"] for row in report["comparisons"])
        assert different != ("no difference shown" in report["verdict"])
        wrong += different
    assert wrong <= 0.05 * trials


def test_looking_after_every_unit_keeps_the_error_rate():
    """Exactly, over every run of 100 fair coins."""
    going, stopped = {0: 1.0}, 0.0
    for units in range(1, 101):
        going = {w: (going.get(w, 0) + going.get(w - 1, 0)) / 2 for w in range(units + 1)}
        for won in range(units + 1):
            if betting(np.array([1.0] * won + [-1.0] * (units - won))) <= 0.025:
                stopped += going.pop(won)
    assert 0.005 < stopped <= 0.025


@pytest.mark.parametrize("stopped", [False, True])
def test_names_and_order_change_nothing(stopped):
    rng = random.Random(3)
    duels = play({"a": 0, "b": 2, "c": 1, "d": -1}, 12, rng)
    new = {"a": "Z", "b": "Y", "c": "W", "d": "X"}
    changed = [Duel(d.unit, new[d.second], new[d.first], 1 - d.score) for d in duels]
    rng.shuffle(changed)
    again = json.dumps(analyse(changed, "XZWY", 50, 1, stopped))
    for old, name in new.items():
        again = again.replace(name, old)
    assert json.loads(again) == analyse(duels, "abcd", 50, 1, stopped)


def test_ratings_are_the_leaderboards():
    duels = [*sweep(3), Duel("3", "a", "b", 0.5), Duel("4", "b", "a", 1)]
    report = analyse(duels, "ba", 10, 0)
    expected = fit_pairs([0] * 5, [1] * 5, [1, 1, 1, 0.5, 0], 1, 2).rating
    assert [row["rating"] for row in report["ratings"]] == pytest.approx(expected, abs=1e-6)
    assert (report["names"], report["wins"]) == (["a", "b"], [[0, 3.5], [1.5, 0]])


def test_units_are_resampled_whole():
    def width(duels):
        row = analyse(duels, "ab", 200, 0)["ratings"][0]
        return row["high"] - row["low"]

    duels = [replace(duel, score=number % 2) for number, duel in enumerate(sweep(10))]
    assert width(duels * 20) >= width(duels)


@pytest.mark.parametrize("scores", [[1], [1, 1], [0, 1], [0.5]])
def test_no_interval_is_without_width_and_more_units_narrow_it(scores):
    widths = []
    for units in (1, 10, 100):
        duels = [replace(duel, score=score) for duel in sweep(units) for score in scores]
        for row in analyse(duels, "ab", 50, 0)["ratings"]:
            assert row["low"] + 0.05 < row["rating"] < row["high"] - 0.05
        widths.append((row["high"] - row["low"]) / max(1, abs(row["rating"])))
    assert widths == sorted(widths, reverse=True)


def test_many_duels_in_few_units_are_too_few():
    verdict = analyse(sweep(5) * 20, "ab", 10, 0)["verdict"]
    assert "no difference shown" in verdict and "too few" in verdict and "needs 6" in verdict
    assert analyse(sweep(6), "ab", 10, 0)["verdict"].startswith("a is better than b")


def test_being_allowed_to_stop_costs_half_of_alpha():
    assert "needs 7" in analyse(sweep(6), "ab", 10, 0, sequential=True)["verdict"]


def test_a_run_that_stopped_is_judged_by_the_test_that_stopped_it():
    for units in range(12):
        report = analyse(sweep(units), "ab", 0, 0, stopped_early=True)
        assert report["comparisons"][0]["significant"] == settled(sweep(units), "ab")
    assert report["verdict"].startswith("a is better than b (sequential test")


def test_nothing_is_settled_until_one_has_beaten_all():
    duels = sweep(30, "a", "c") + sweep(30, "b", "c")
    assert not settled(duels, "abc")
    assert "No variant is shown" in analyse(duels, "abc", 0, 0)["verdict"]
    assert settled(duels + sweep(30), "abc")
    assert not settled([], "a")


@pytest.mark.parametrize("duels, names", [([], ""), ([], "a"), ([], "ab"), (sweep(3), "abc")])
def test_missing_duels_leave_finite_numbers(duels, names):
    report = analyse(duels, names, 20, 0)
    json.dumps(report, allow_nan=False)
    assert "no difference shown" in report["verdict"]
    idle = [row["low"] < 0 < row["high"] for row in report["ratings"] if row["name"] == "c"]
    assert idle == [True] * names.count("c")


def test_sign_flip_matches_fishers_count_for_darwins_maize():
    heights = [49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48]
    assert sign_flip(heights) == 1726 / 32768


def test_sign_flip_matches_enumeration():
    nets = [2, 0, -1, 3, 1, 2]
    totals = [np.dot(nets, signs) for signs in product((1, -1), repeat=len(nets))]
    assert sign_flip(nets) == np.mean(np.abs(totals) >= sum(nets))


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
