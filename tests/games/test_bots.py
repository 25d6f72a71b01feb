import math

import pytest

from games import catalog
from tests.harness.tables import bot_match

MATCHES = {
    "TicTacToe-v0": 40,
    "ConnectFour-v0": 20,
    "Nim-v0": 20,
    "PigDice-v0": 40,
    "KuhnPoker-v0": 400,
    "LiarsDice-v0": 20,
    "Othello-v0": 30,
    "Chess-v0": 12,
}


def last_step(*arguments, **options):
    *_, (_, step) = bot_match(*arguments, **options)
    return step


@pytest.mark.parametrize("game", MATCHES)
def test_the_reference_bot_clearly_beats_the_random_one(game):
    rewards = []
    for seed in range(MATCHES[game]):
        seat = seed % 2
        policies = {seat: "reference", 1 - seat: "random"}
        rewards.append(last_step(game, seed, policies=policies).rewards[seat])

    wins, losses = rewards.count(1), rewards.count(-1)
    assert wins - losses >= 3 * math.sqrt(wins + losses) > 0  # Three standard errors.


@pytest.mark.parametrize(
    "game",
    [game.id for game in catalog.OURS if "reference" in game.bots and game.id not in MATCHES],
)
def test_the_reference_bot_plays_each_variant_validly(game):
    steps = zip(range(12), bot_match(game, policies=["reference"] * 2), strict=False)
    assert not any(step.invalid for _, (_, step) in steps)
