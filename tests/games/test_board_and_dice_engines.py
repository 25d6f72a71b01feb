"""The engines of the games that we share with OpenSpiel."""

import random
import subprocess
import sys
from itertools import islice
from statistics import fmean

import numpy as np
import pytest

from arena_games import bots, catalog, engines, reviews
from arena_games.bots import ratings, sparring
from arena_games.engines.alpha_beta import Search
from arena_games.families.kuhn_poker.equilibrium import Hand, solved
from tests.harness.tables import bot_match, setup, table_after

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python")

# The start of the digest of one seeded match of a level against the one below it. These record
# behaviour and must never be updated: a level that plays differently needs a new name.
FROZEN = {
    ("ConnectFour-v0", 6): "d292d99c3b",
    ("LiarsDice-v0", 7): "e6b8ff6531",
    ("KuhnPoker-v0", 6): "8d856e6d49",
    ("Othello-v0", 7): "910890cc5a",
    ("UltimateTicTacToe-v0", 6): "97fe134ec8",
    ("Breakthrough-v0", 9): "8a33f2399e",
    ("LinesOfAction-v0", 9): "6ea400b25a",
    ("Checkers-v0", 6): "1dd72a5fc3",
}


@pytest.mark.parametrize(("game", "level"), FROZEN)
def test_a_level_plays_as_it_always_has(game, level):
    ended = sparring.played(setup(game, 5), lambda seat: f"level-{level - seat}", 5)

    assert ended.digest[:10] == FROZEN[game, level]


@pytest.mark.parametrize("game", [game for game, _ in FROZEN])
def test_every_level_is_rated_above_the_one_below(game):
    rated = [ratings.of_levels(game)[level] for level in bots.levels(catalog.find(game))]

    assert len(rated) > len(bots.MIXED_LEVELS) and rated == sorted(set(rated))


@pytest.mark.parametrize(
    "game", ["Othello-v0-small", "Breakthrough-v0-tiny", "LinesOfAction-v0", "Checkers-v0"]
)
def test_a_fast_tree_has_the_moves_and_the_results_of_the_rules(game):
    engine = engines.engine_of(catalog.find(game))
    for seed in range(3):
        table, _ = table_after(game, seed=seed)
        while table.to_move is not None:
            position = table.position()
            tree, after = engine.moves_of(position)
            table.play(move := bots.play(position, "level-4", seed, table.moves))
            if table.rewards:
                assert Search(tree).value(after[move], 0) == table.rewards[position.seat]
            else:
                expected = engine.moves_of(table.position())[1].values()
                found = [tree.after(after[move], each) for each in tree.moves(after[move])]
                assert sorted(found) == sorted(expected)


@pytest.mark.parametrize(
    ("game", "level"),
    [
        ("ConnectFour-v0", "level-7"),
        ("LiarsDice-v0", "strongest"),
        ("KuhnPoker-v0-medium", "strongest"),
        ("Othello-v0-tiny", "level-8"),
        ("Breakthrough-v0-tiny", "level-10"),
    ],
)
def test_a_strong_level_has_a_small_part_of_the_regret_of_random_moves(game, level):
    strong, at_random = [], []
    for table, step in islice(bot_match(game, 2, policies=["level-3"] * 2), 2, 16):
        if step.to_move is not None:
            regrets = reviews.regrets(position := table.position())
            assert [*regrets] == position.legal
            strong.append(regrets[bots.play(position, level, 0, table.moves)])
            at_random.append(fmean(regrets.values()))

    assert fmean(strong) < fmean(at_random) / 4


def test_openspiel_cannot_exploit_our_equilibrium_of_a_hand_played_for_chips():
    hand = Hand({gain: np.array([float(gain)]) for gain in (-2, -1, 1, 2)})
    policy = {
        f"{card}{betting}": [(0, 1 - chance), (1, chance)]
        for betting, chances in hand.chance.items()
        for card, chance in enumerate(chances[0])
    }

    assert hand.value[0] == pytest.approx(-1 / 18, abs=1e-4)
    assert pyspiel.exploitability(pyspiel.load_game("kuhn_poker"), policy) < 0.002


@pytest.mark.parametrize("hands", [1, 2, 3, 9])
def test_kuhn_pokers_equilibrium_has_no_regret_at_any_score_even_after_a_wrong_bet(hands):
    for betting, chance in solved(hands).chance.items():
        passing, staking = values = solved(hands).values(betting)

        assert (values.max(axis=0) - passing - chance * (staking - passing)).max() < 0.01


def test_in_liars_dice_calling_a_bid_that_one_holds_is_the_worst_move_and_calling_ten_the_best():
    table, _ = table_after("LiarsDice-v0")
    face = table.view(1)["hand"][0]
    modest = reviews.values(table_after("LiarsDice-v0", f"[Bid: 1, {face}]")[0].position(), [])
    absurd = reviews.values(table_after("LiarsDice-v0", "[Bid: 10, 1]")[0].position(), [])

    assert modest["[Call]"] == min(modest.values()) == -absurd["[Call]"]
    assert absurd["[Call]"] == max(absurd.values()) > 0.3


def test_liars_dice_is_not_graded_while_three_play_and_its_levels_still_move():
    position = table_after("LiarsDice-v0", seats=3)[0].position()

    assert reviews.regrets(position) is None
    assert bots.play(position, "strongest", 1, 0) == bots.play(position, "reference", 1, 0)


def test_ultimate_tic_tac_toe_values_only_the_best_move_and_those_wanted():
    position = table_after("UltimateTicTacToe-v0")[0].position()
    values = engines.engine_of(position.game).values(position, 200, random.Random(0), ["[0 1]"])

    assert len(values) == 2 and -0.5 < values["[0 1]"] <= max(values.values()) < 0.5


WITHOUT_OPENSPIEL = """
import sys
sys.modules["pyspiel"] = None
from arena_games import bots, catalog
game = catalog.find("ConnectFour")
print(bots.policies(game)[-1], bots.why_levels_are_off(game), sep="\\n")
"""


def test_without_openspiel_its_levels_are_off_and_say_why():
    said = subprocess.check_output([sys.executable, "-c", WITHOUT_OPENSPIEL], text=True)

    assert said.splitlines() == [
        "level-5",
        "In Connect Four, level-6 to level-9 need OpenSpiel. "
        "Install arena-games[engines], on Python 3.11 to 3.13.",
    ]
