import math

import pytest

from arena_games import catalog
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


# The start of the digest of one seeded match. These record behaviour and must never be updated:
# a bot that plays differently needs a new name, and changed rules a new version.
FROZEN = {
    ("TicTacToe-v0", "random"): "3970ac5aeb",
    ("TicTacToe-v0", "reference"): "7992224b71",
    ("ConnectFour-v0", "random"): "57fc0fea2c",
    ("ConnectFour-v0", "reference"): "62208d94b1",
    ("Chess-v0", "random"): "28119ae1ae",
    ("Chess-v0", "reference"): "36c0946f85",
    ("Othello-v0", "random"): "0bba523b03",
    ("Othello-v0", "reference"): "9f0aad6781",
    ("SimpleTak-v0", "random"): "0cf6b81473",
    ("Nim-v0", "random"): "1acfa15f01",
    ("Nim-v0", "reference"): "ee4f8990a4",
    ("Snake-v0-standard", "random"): "95abcd76a7",
    ("PigDice-v0", "random"): "3629e3462a",
    ("PigDice-v0", "reference"): "d7ff7d22f5",
    ("LiarsDice-v0", "random"): "af6bab3d2c",
    ("LiarsDice-v0", "reference"): "532b0a4b69",
    ("KuhnPoker-v0", "random"): "3139fd65b0",
    ("KuhnPoker-v0", "reference"): "da735804e9",
    ("Poker-v0", "random"): "453989f25a",
    ("ColonelBlotto-v0", "random"): "55ad10ec23",
    ("SpellingBee-v0", "random"): "d39d378c6c",
    ("DontSayIt-v0", "random"): "198e04c392",
    ("Codenames-v0", "random"): "f6272263cf",
    ("SimpleNegotiation-v0", "random"): "74ca5760df",
    ("ThreePlayerIPD-v0", "random"): "68a70a8a4c",
    ("SecretMafia-v0", "random"): "480e65c45a",
}


@pytest.mark.parametrize(("game", "policy"), FROZEN)
def test_a_bot_plays_as_it_always_has(game, policy):
    others = ["random"] * (catalog.find(game).seats - 1)
    assert last_step(game, 5, policies=[policy, *others]).digest.startswith(FROZEN[game, policy])
