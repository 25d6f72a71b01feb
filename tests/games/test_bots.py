import hashlib
import math
import re

import pytest

from arena_games import bots, catalog, words
from arena_games.bots import ratings, sparring
from tests.harness.tables import bot_match, bot_reply, table_after

DEALS = {"Chess-v0": 5, "KuhnPoker-v0": 200, "SecretMafia-v0": 120, "DontSayIt-v0": 600}
DEALS |= {"ColonelBlotto-v0": 60, "ThreePlayerIPD-v0": 24, "SimpleNegotiation-v0": 24}


def last_step(*arguments, **options):
    *_, (_, step) = bot_match(*arguments, **options)
    return step


@pytest.mark.parametrize("game", catalog.CORE)
def test_the_reference_bot_clearly_beats_the_random_one(game):
    deals = range(DEALS.get(game, 14))
    leads = [sparring.score(catalog.find(game), "reference", "random", n) - 0.5 for n in deals]

    # Three standard errors of a total whose signs were coin tosses. Five deals allow only 2.2.
    assert sum(leads) >= min(3, 0.99 * math.sqrt(len(leads))) * math.hypot(*leads) > 0


@pytest.mark.parametrize("game", catalog.CORE)
def test_every_core_game_ships_ratings_that_rise_from_random_to_its_best(game):
    shipped = [ratings.of_levels(game)[level] for level in bots.MIXED_LEVELS]

    assert shipped[0] == 0 < shipped[-1]
    assert shipped == sorted(shipped)


def test_the_lowest_level_is_the_random_bot_and_the_highest_the_reference():
    for level, policy in (("level-0", "random"), ("level-5", "reference")):
        digests = {last_step("ConnectFour-v0", 3, policies=[p, p]).digest for p in (level, policy)}
        assert len(digests) == 1


def test_the_reference_bot_says_no_word_that_could_be_a_secret():
    table, step = table_after("DontSayIt-v0-hardcore")
    own = table.view(0)["word"]
    said = " ".join(bot_reply(table, step, "reference", seed) for seed in range(50)).lower()

    assert set(re.findall("[a-z]+", said)) & set(words.nouns(everyday=False)) <= {own, own[::-1]}


@pytest.mark.parametrize(
    "game",
    [game.id for game in catalog.OURS if "reference" in game.bots and not game.sets],
)
def test_the_reference_bot_plays_each_variant_validly(game):
    steps = zip(range(12), bot_match(game, policies=["reference"] * 15), strict=False)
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
    ("SimpleTak-v0", "reference"): "7af48d3d5b",
    ("Snake-v0-standard", "reference"): "d19b8b4e63",
    ("Poker-v0", "reference"): "57327868eb",
    ("ColonelBlotto-v0", "reference"): "3a8ec453cf",
    ("SpellingBee-v0", "reference"): "2dafcfaf9b",
    ("DontSayIt-v0", "reference"): "859220f3fe",
    ("Codenames-v0", "reference"): "3faf59b2dd",
    ("SimpleNegotiation-v0", "reference"): "083b92a271",
    ("ThreePlayerIPD-v0", "reference"): "5c91b04153",
    ("SecretMafia-v0", "reference"): "21c18c6652",
    ("ConnectFour-v0", "level-1"): "d56258ddaf",
    ("ConnectFour-v0", "level-2"): "d56258ddaf",
    ("ConnectFour-v0", "level-3"): "dcb988ebc8",
    ("ConnectFour-v0", "level-4"): "62208d94b1",
}


@pytest.mark.parametrize(("game", "policy"), FROZEN)
def test_a_bot_plays_as_it_always_has(game, policy):
    others = ["random"] * (catalog.find(game).seats - 1)
    assert last_step(game, 5, policies=[policy, *others]).digest.startswith(FROZEN[game, policy])


# One match cannot tell neighbouring levels apart, so these are of eight. Never update them either.
FROZEN_LEVELS = {
    "level-0": "e1aa7ff1ed",
    "level-1": "febf0a0e08",
    "level-2": "021c403a11",
    "level-3": "f64bcedb20",
    "level-4": "dc8a146c80",
    "level-5": "11ec30d863",
}


def test_each_mixed_level_plays_as_it_always_has_and_as_no_other_does():
    def digest(level):
        ends = [last_step("ConnectFour-v0", seed, policies=[level, "random"]) for seed in range(8)]
        return hashlib.sha256("".join(end.digest for end in ends).encode()).hexdigest()[:10]

    played = {level: digest(level) for level in bots.MIXED_LEVELS}
    assert len(set(played.values())) == 6
    assert played == FROZEN_LEVELS
