"""The engines of the solo games: how well they play, how they grade, and what they may know."""

import math
import random
from collections import Counter
from itertools import combinations, product
from statistics import fmean

import pytest

from arena_games import bots, catalog, engines, reviews
from arena_games.bots import ratings, solo, sparring
from arena_games.families.mastermind import codes
from arena_games.families.minesweeper import layouts
from arena_games.families.wordle import clues
from arena_games.steps import Setup
from arena_games.yardstick import replaying
from tests.games.solo.solvers import SOLVERS

SOLO = [game for game in catalog.families() if game in catalog.OURS and game.max_players == 1]
SOLVED = [game.id for game in SOLO if game.engine]
GRADED = [game for game in SOLVED if engines.grader_of(catalog.find(game))]
DEALS = {"2048-v0": 1, "Bandit-v0": 60, "Blackjack-v0": 80, "Secretary-v0": 60}
DEALS |= {"ThreeCardMonte-v0": 20, "GuessTheNumber-v0": 40, "Minesweeper-v0": 8, "Hangman-v0": 10}


def setup_of(game, seed):
    return Setup(game, catalog.find(game).rules_version, seed, 1)


def opened(game, seed=0, *actions):
    return replaying.opened(setup_of(game, seed), actions)


def attempts(game, deals, policy="reference"):
    return [sparring.attempt(setup_of(game, seed), policy, seed) for seed in range(deals)]


def finished(running):
    while running.to_move is not None:
        assert not running.play(
            bots.play(running.position(), "reference", 0, running.moves)
        ).invalid
    return running


def regrets_of(game, policy, seed):
    running = opened(game, seed)
    while running.to_move is not None and running.moves < 25:
        move = bots.play(position := running.position(), policy, seed, running.moves)
        if values := reviews.values(position, [move]):
            yield reviews.from_all(values, move).regret
        running.play(move)


def regret_of(running, move):
    return reviews.from_all(reviews.values(running.position(), [move]), move).regret


def test_most_solo_games_have_rated_levels_and_graded_moves():
    unrated = {game.family for game in SOLO if not ratings.of_levels(game.id)}

    assert unrated == {"Crosswords", "LogicPuzzle", "Sudoku", "TwentyQuestions"}
    assert set(SOLVED) - set(GRADED) == {"2048-v0", "FifteenPuzzle-v0"}


@pytest.mark.parametrize("game", SOLVED)
def test_the_solver_beats_the_random_bot(game):
    deals = range(DEALS.get(game, 5))
    leads = [sparring.score(catalog.find(game), "reference", "random", n) - 0.5 for n in deals]

    # Two standard errors of a total whose signs were coin tosses, where there are deals enough.
    assert sum(leads) >= min(2, 0.99 * math.sqrt(len(leads))) * math.hypot(*leads) > 0


@pytest.mark.parametrize("game", GRADED)
def test_the_solver_has_no_regret_and_the_random_bot_has_some(game):
    assert set(regrets_of(game, "reference", 0)) == {0}
    assert any(regret > 0 for seed in range(5) for regret in regrets_of(game, "random", seed))


@pytest.mark.parametrize(
    "game",
    [
        "FrozenLake-v0-hardcore",
        "LightsOut-v0",
        "RushHour-v0",
        "Sokoban-v0",
        "TowerOfHanoi-v0-hard",
        "WordLadder-v0",
        "WordSearch-v0",
    ],
)
def test_the_solver_takes_as_few_moves_as_a_search_that_shares_no_engine_code(game):
    for seed, attempt in enumerate(attempts(game, 4)):
        running = opened(game, seed)
        assert attempt == (1, len(list(SOLVERS[running.game.family](running.rules))))


@pytest.mark.parametrize("game", ["Countdown-v0", "Cryptarithm-v0", "Slitherlink-v0", "PegJump-v0"])
def test_the_solver_is_never_slower_than_a_known_solution(game):
    for seed, attempt in enumerate(attempts(game, 3)):
        running = opened(game, seed)
        for reply in SOLVERS[running.game.family](running.rules):
            running.play(reply)
        assert attempt.reward == running.rewards[0] == 1
        assert attempt.moves <= running.moves


@pytest.mark.parametrize(
    ("game", "slips"),
    [
        ("Cryptarithm-v0", 8),
        ("FifteenPuzzle-v0", 20),
        ("GuessTheNumber-v0-hardcore", 3),
        ("LightsOut-v0", 4),
        ("Mastermind-v0-hard", 3),
        ("RushHour-v0", 10),
        ("Slitherlink-v0", 30),
        ("TowerOfHanoi-v0-medium", 9),
        ("WordLadder-v0", 10),
        ("WordSearch-v0", 10),
        ("Wordle-v0", 2),
    ],
)
def test_the_solver_recovers_from_random_moves(game, slips):
    for seed in range(3):
        running = opened(game, seed)
        while running.moves < slips and running.to_move is not None:
            running.play(bots.play(running.position(), "random", seed, running.moves))
        assert finished(running).rewards == [1]


def test_halving_finds_a_number_up_to_20_in_the_fewest_guesses_possible():
    guesses = Counter()
    for secret in range(1, 21):
        running = opened("GuessTheNumber-v0")
        running.rules.env.game_number = secret
        guesses[finished(running).moves] += 1

    assert guesses == {1: 1, 2: 2, 3: 4, 4: 8, 5: 5}


@pytest.mark.parametrize(("game", "mean"), [("Mastermind-v0", 4.3), ("Wordle-v0", 3.2)])
def test_the_solver_finds_a_secret_in_few_guesses(game, mean):
    found = attempts(game, 30)

    assert {attempt.reward for attempt in found} == {1}
    assert fmean(attempt.moves for attempt in found) < mean
    assert max(attempt.moves for attempt in found) <= 6


def test_a_slow_solution_of_mastermind_is_worth_less_than_a_quick_one():
    game, (quick,) = catalog.find("Mastermind-v0"), attempts("Mastermind-v0", 1)
    slow = solo.Attempt(1.0, 13)

    assert solo.points(game, quick, slow) == 1
    assert solo.merit(game, slow, quick.moves) < 0.8 < solo.merit(game, quick, quick.moves) == 1


def test_the_solvers_answer_guesses_as_the_games_do():
    running, words = opened("Wordle-v0"), ["geese", "eerie", "level", "belle", "allay", "label"]
    table = clues.GUESSING.answers(clues.as_symbols(words), clues.as_symbols(words))
    for (row, guess), (column, secret) in product(enumerate(words), repeat=2):
        running.rules.data["secret_word"] = secret
        marks = running.rules.env._evaluate_guess(guess)
        assert table[row, column] == int("".join(str("GYX".index(mark)) for mark in marks), 3)

    running, some = opened("Mastermind-v0"), list(product((1, 2, 3), repeat=4))
    table = codes.GUESSING.answers(codes.as_symbols(some), codes.as_symbols(some))
    for (row, guess), (column, secret) in product(enumerate(some), repeat=2):
        running.rules.data["secret_code"] = list(secret)
        black, white = running.rules.env._evaluate_guess(list(guess))
        assert divmod(table[row, column], 5) == (4 - black, 4 - black - white)


def test_the_secretary_wins_as_often_as_gilbert_and_mosteller_found_possible():
    """With five values of a known distribution that is 0.6392, well above the 1/e of ranks."""
    running, chances = opened("Secretary-v0"), []
    for step in range(200):
        running.rules.data["draws"][0] = (step + 0.5) / 200
        chances.append((max(reviews.values(running.position(), []).values()) + 1) / 2)

    assert fmean(chances) == pytest.approx(0.6392, abs=1e-4)
    assert fmean(each.reward for each in attempts("Secretary-v0", 300)) == pytest.approx(
        0.64, abs=0.06
    )


@pytest.mark.parametrize(
    ("hand", "shown", "move"),
    [
        ("K 3", "10", "[Hit]"),
        ("K 4", "6", "[Stand]"),
        ("A 6", "9", "[Hit]"),
        ("K 9", "A", "[Stand]"),
    ],
)
def test_blackjack_hits_and_stands_where_the_basic_strategy_is_clear(hand, shown, move):
    running = opened("Blackjack-v0")
    cards = [f"{rank}♠" for rank in hand.split()]
    running.rules.data.update(player_hand=cards, dealer_hand=[f"{shown}♥", "2♥"])

    assert bots.play(running.position(), "reference", 0, 0) == move


def test_the_chance_of_a_mine_is_its_share_of_all_the_layouts_that_fit():
    shown = ((1, None, None, None), (None, 2, None, None), (None, None, None, 1), (None,) * 4)
    closed = [(r, c) for r, c in product(range(4), repeat=2) if shown[r][c] is None]
    fitting = [
        mines
        for mines in combinations(closed, 4)
        if all(
            shown[r][c] == sum(abs(r - y) <= 1 and abs(c - x) <= 1 for y, x in mines)
            for r, c in [(0, 0), (1, 1), (2, 3)]
        )
    ]
    counted = layouts.Layouts(shown, 4)

    expected = {cell: fmean(cell in mines for mines in fitting) for cell in closed}
    assert counted.chances_of_a_mine() == pytest.approx(expected)
    assert all(tuple(sorted(counted.draw(random.Random(n)))) in fitting for n in range(30))


def test_a_wasted_move_has_a_small_regret_and_a_fatal_one_a_large_regret():
    # The other first move costs one more than the seven that are needed.
    assert regret_of(opened("TowerOfHanoi-v0"), "[A B]") == pytest.approx((1 / 2 - 7 / 15) / 1.5)

    late = opened("TowerOfHanoi-v0", 0, *["[A B]", "[B A]"] * 2, "[A B]", "[B C]", "[C A]")
    assert reviews.regrets(late.position()) == {"[A C]": 0, "[A B]": pytest.approx(1 / 1.5)}
    late.apply("[A B]")
    assert reviews.regrets(late.position()) is None


def test_countdown_finds_the_nearest_miss_and_uses_negative_numbers():
    running = opened("Countdown-v0")
    env = running.rules.env
    env.numbers, env.target, env.best_value = [-20, -10, 3], 203, 3
    assert finished(running).rewards == [1]

    running = opened("Countdown-v0")
    env = running.rules.env
    env.numbers, env.target, env.best_value = [100, 2, 7], 210, 100
    assert finished(running).rewards == [0.97]


@pytest.mark.parametrize(
    ("game", "move"),
    [
        ("Hangman-v0", "[zzz]"),
        ("Mastermind-v0-extreme", "[1 1 1 1 1 1]"),
        ("Set-v0", "[3, 2, 1]"),
        ("WordSearch-v0", "[0 0 1 1]"),
        ("Wordle-v0", "[fuzzy]"),
    ],
)
def test_a_valid_move_that_is_not_listed_is_graded(game, move):
    (verdict,) = replaying.review(setup_of(game, 1), [move])

    assert verdict["lost"] > 0.02


@pytest.mark.parametrize("game", [game for game in GRADED if catalog.find(game).hidden])
def test_play_and_grades_do_not_depend_on_the_secret(game):
    for seed in range(3):
        running = opened(game, seed)
        running.play(bots.play(running.position(), "reference", 0, 0))
        if running.to_move is not None:
            real, twin = running.position(), running.position().imagine(random.Random(1))
            assert twin.rules.display(0) == running.rules.display(0)
            assert reviews.values(real, real.legal) == reviews.values(twin.position(), real.legal)
            assert bots.play(real, "reference", 0, 1) == bots.play(
                twin.position(), "reference", 0, 1
            )


# The start of the digest of one seeded match of `level-3`, which is the solver with some random
# moves. These record behaviour and must never be updated: the levels' ratings rest on them.
FROZEN = {
    "2048-v0": "d251687e0f",
    "Bandit-v0": "21683eafce",
    "Blackjack-v0": "af80ee4f9a",
    "Countdown-v0": "a956a781ce",
    "Cryptarithm-v0": "59af205f25",
    "FifteenPuzzle-v0": "5fa4f47229",
    "FrozenLake-v0": "110bc2d2e0",
    "GuessTheNumber-v0": "5a3cc11457",
    "Hangman-v0": "9a826cc2b9",
    "LightsOut-v0": "f70cf5b9c2",
    "Mastermind-v0": "c03ebe9785",
    "Minesweeper-v0": "d24cf6ebc5",
    "PegJump-v0": "44c96bf8c5",
    "RushHour-v0": "5c9f1c8637",
    "Secretary-v0": "25fedb21c4",
    "Set-v0": "ab369f9b4b",
    "Slitherlink-v0": "d860b2427b",
    "Sokoban-v0": "ca21386511",
    "ThreeCardMonte-v0": "46c3c6bc5f",
    "TowerOfHanoi-v0": "b21716a637",
    "WordLadder-v0": "eaf75d16d1",
    "WordSearch-v0": "5bfaeddbf7",
    "Wordle-v0": "ffaa413c77",
}


@pytest.mark.parametrize("game", SOLVED)
def test_a_solver_plays_as_it_always_has(game):
    assert sparring.played(setup_of(game, 5), lambda _: "level-3", 5).digest[:10] == FROZEN[game]
