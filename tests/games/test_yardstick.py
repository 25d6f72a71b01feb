"""Engines' levels, grading, luck, and suites that are played with no site."""

import random
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, pvariance, stdev

import pytest

import arena_games
from arena_games import bots, catalog, engines, reviews
from arena_games.bots import ratings, sparring
from arena_games.conformance import searching
from arena_games.families.chess import engine as stockfish
from arena_games.referee import searchers
from arena_games.yardstick import assessing, playing, positions, replaying
from arena_games.yardstick.suites import STANDARD, Deal
from tests.conftest import need
from tests.harness.tables import setup

RATED = [game for game in catalog.OURS if ratings.of_levels(game.id)]


def test_81_families_have_rated_levels_and_37_are_graded():
    assert len({game.family for game in RATED}) == 81
    assert sum(bool(engines.grader_of(g)) for g in catalog.families() if g in catalog.OURS) == 37
    assert max(len(by.method) for by in map(engines.grader_of, catalog.OURS) if by) <= 300
    for name in ("arena-eval-3", "positions"):
        assert all(engines.grader_of(catalog.find(game)) for game in STANDARD[name].games)


@pytest.mark.parametrize("place", [0, -1])
def test_always_taking_the_first_or_last_listed_move_masters_no_game_of_positions(place):
    def by_habit(turns):
        return [turn.legal_moves[place] for turn in turns]

    report = arena_games.evaluate(by_habit, "positions", size=10, seed=1)
    assert [row["game"] for row in report["scores"] if row["score"] > 0.95] == []


def test_every_level_of_a_rated_game_has_a_rating_and_the_higher_ones_leave_no_wide_gap():
    for game in RATED:
        rated = ratings.measured(game.id)["ratings"]
        assert list(rated) == bots.levels(game)
        assert list(rated.values()) == sorted(rated.values()), game.id
        gaps = [high - low for low, high in pairwise(list(rated.values())[5:])]
        assert all(gap < 300 for gap in gaps), game.id


def test_an_environment_gives_a_bots_reply_and_the_regret_of_each_move():
    env = arena_games.make("Nim")
    env.reset(seed=1)

    assert env.bot_reply("reference") == env.bot_reply("strongest") == "[0 2]"
    assert env.grades() == {move: move != "[0 2]" for move in env.legal_moves()}
    with pytest.raises(ValueError, match="has no 'level-6' bot"):
        env.bot_reply("level-6")
    (ungraded := arena_games.make("Taboo")).reset(seed=1)
    assert ungraded.grades() is None


def test_without_stockfish_its_levels_are_off_and_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(stockfish, "_program", lambda: None)
    chess = catalog.find("Chess")

    assert bots.policies(chess)[-1] == "level-5"
    assert STANDARD["arena-eval-3"].as_installed().top_levels[chess.id] == "level-5"
    assert chess.id not in STANDARD["positions"].as_installed().games
    with pytest.raises(
        ValueError, match=r"level-6 to level-\d+ need Stockfish. Install the package"
    ):
        arena_games.make("Chess", opponent="strongest")


def test_stockfish_plays_the_same_move_in_a_searcher_and_mates_when_it_can():
    need(bots.STRONGEST in bots.policies(catalog.find("Chess")), "stockfish")
    deal, opening = setup("Chess-v0"), ["[f2f3]", "[e7e5]", "[g2g4]"]

    here = [bots.play(replaying.opened(deal).position(), "level-10", n, 0) for n in range(8)]
    there = [searchers.for_ladders.bot_reply(deal, [], "level-10", n) for n in range(8)]

    assert here == there and len(set(here)) > 1
    assert searchers.for_ladders.bot_reply(deal, opening, "level-9", 1) == "[d8h4]"


def test_the_general_search_proves_a_win_that_is_three_moves_away():
    position = replaying.opened(setup("TicTacToe-v0"), ["[4]", "[1]", "[0]", "[8]"]).position()
    search = engines.engine_of(replace(position.game, reviewer=""))

    assert {search.choose(position, 2000, random.Random(n)) for n in range(6)} <= {"[3]", "[6]"}
    assert max(search.values(position, 2000, random.Random(0), ()).values()) == 1


def test_a_game_with_secrets_cannot_be_searched_unless_it_redeals_them():
    game = replace(catalog.find("DontSayIt"), engine=arena_games.game.GENERAL_SEARCH)
    assert "needs `redeal`" in next(searching.redealing_faults(game))


def test_the_values_of_pig_are_the_results_of_perfect_play():
    game = catalog.find("PigDice-v0-short")  # Its limit on moves decides most matches.
    behind = replaying.opened(setup(game.id), ["[roll]", "[roll]", *["[hold]"] * 19])
    promised, results = max(reviews.values(behind.position(), ()).values()), []
    for seed in range(2000):
        match = behind.with_other_luck(seed)
        while match.to_move is not None:
            match.apply(bots.play(match.position(), "strongest", 0, 0))
        results.append(match.rewards[behind.to_move])

    assert abs(fmean(results) - promised) < 3 * stdev(results) / 2000**0.5 < abs(promised)


def never_the_first_move(envs):
    return [random.Random(str(env.actions)).choice(env.legal_moves()[-2:]) for env in envs]


def careful(envs):
    return [env.bot_reply("reference") for env in envs]


@pytest.mark.parametrize("player", [never_the_first_move, careful])
@pytest.mark.parametrize(("game", "deals"), [("TicTacToe-v0", 150), ("PigDice-v0-short", 25)])
def test_luck_has_a_mean_of_zero_whoever_plays_and_explains_part_of_the_result(
    game, deals, player, monkeypatch
):
    monkeypatch.setattr(ratings, "measured", lambda _: {"luck_weight": 1})
    dealt = [Deal(game, number, "level-2") for number in range(deals)]
    played = playing.play_deals(STANDARD["quick"], dealt, player, 1, with_regret=False)
    luck, points = [each.assessment["luck"] for each in played], [each.points for each in played]

    assert abs(fmean(luck)) < 3 * stdev(luck) / len(luck) ** 0.5
    corrected = [won - 0.4 * lucky for won, lucky in zip(points, luck, strict=True)]
    assert pvariance(corrected) < 0.95 * pvariance(points)


def test_a_solo_game_is_scored_from_the_random_bot_to_the_solver_and_by_its_moves():
    def solo_score(player):
        dealt = [Deal("Mastermind-v0", number, "") for number in range(6)]
        played = playing.play_deals(STANDARD["quick"], dealt, player, 1, with_regret=False)
        return playing.results(STANDARD["quick"], played)["play"][0]["solo_score"]["value"]

    def slow(envs):
        return [env.bot_reply("random" if len(env.actions) < 12 else "reference") for env in envs]

    assert solo_score(careful) == pytest.approx(1, abs=0.15)
    assert 0.3 < solo_score(slow) < 0.75


def test_a_drawn_position_has_a_blunder_and_an_invalid_answer_is_its_worst_move():
    for seed in range(5):
        deal = setup("TicTacToe-v0", seed)
        actions, _ = positions.draw(deal)
        regrets = reviews.regrets(replaying.opened(deal, actions).position())
        best, worst = min(regrets, key=regrets.get), max(regrets, key=regrets.get)
        found = [
            assessing.of_position(deal, [*actions, a], len(actions)) for a in (best, worst, "")
        ]

        assert [each["share"] for each in found] == [1, 0, 0]
        assert found[0]["regret"] == 0 and found[1]["regret"] == found[2]["regret"] >= 0.5


def test_the_top_level_of_pig_is_at_least_as_good_as_its_reference_bot():
    game = catalog.find("PigDice-v0-short")
    assert fmean(sparring.score(game, "strongest", "reference", n) for n in range(150)) > 0.5
