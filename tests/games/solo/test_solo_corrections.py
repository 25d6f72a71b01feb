"""Where the games for one player differ from the library's."""

import random
import re
from itertools import permutations, product

import pytest
from textarena.envs.Set.env import _has_set

from arena_games import textarena_compat
from arena_games.families.fifteen_puzzle import rules as fifteen_puzzle
from arena_games.families.sudoku import rules as sudoku
from arena_games.steps import as_prompt, lines_for
from tests.games.solo import solvers
from tests.harness.tables import table_after


def shown(step):
    return as_prompt(lines_for(0, step.messages))


def play(table, replies):
    return [table.play(reply) for reply in replies][-1]


@pytest.mark.parametrize(
    ("game", "reply", "action"),
    [
        ("2048-v0", "[W]", "[up]"),
        ("Bandit-v0-hard", "[Grey]", "[gray]"),
        ("Countdown-v0", "[0 2 *]", "[0 2 *]"),
        ("Countdown-v0", "[0, 2, \u00d7]", "[0 2 *]"),
        ("Countdown-v0", "Final answer: 0 2 *", "[0 2 *]"),
        ("Cryptarithm-v0", "[s = 9]", "[S 9]"),
        ("Mastermind-v0", "[1234]", "[1 2 3 4]"),
        ("PegJump-v0", "[12 -> 5]", "[12 5]"),
        ("RushHour-v0", "[x -]", "[X-]"),
        ("Set-v0", "[1 2 3]", "[1, 2, 3]"),
        ("Sudoku-v0", "[R1, C2, 3]", "[1 2 3]"),
        ("TowerOfHanoi-v0", "[a b] then [a to c]", "[A C]"),
        ("WordSearch-v0", "[(0, 0) to (0, 3)]", "[0 0 0 3]"),
    ],
)
def test_harmless_spellings_are_read(game, reply, action):
    assert table_after(game, reply)[1].action == action


@pytest.mark.parametrize(
    ("game", "replies"),
    [
        ("Bandit-v0", ["[pink]"]),
        ("Countdown-v0", ["[0 0 +]"]),
        ("Countdown-v0", ["[0 1 /]"]),
        ("Cryptarithm-v0", ["[F 0]"]),
        ("Cryptarithm-v0", ["[F 9]", "[J 9]"]),
        ("Minesweeper-v0", ["[8 0]"]),
        ("Set-v0", ["[1, 1, 1]"]),
        ("Slitherlink-v0", ["[h 0 4]"]),
        ("ThreeCardMonte-v0", ["[3]"]),
        ("TowerOfHanoi-v0", ["[A A]"]),
    ],
)
def test_illegal_moves_are_refused_with_a_reason(game, replies):
    table, step = table_after(game, *replies)
    assert step.invalid == "illegal"
    assert " " in step.why_invalid
    assert table.play(replies[-1]).rewards[0] < 1


@pytest.mark.parametrize(
    ("game", "fact"),
    [
        ("Bandit-v0", "[red]"),
        ("Blackjack-v0", "draws to 17"),
        ("Crosswords-v0", "wrong letter"),
        ("FrozenLake-v0", "100 moves"),
        ("Minesweeper-v0", "10 mines"),
        ("PegJump-v0", "where it lands"),
        ("RushHour-v0", "+ is right or down"),
        ("Slitherlink-v0", "the one on its right"),
        ("Sudoku-v0", "one solution"),
        ("WordLadder-v0", "100 moves"),
    ],
)
def test_the_opening_gives_the_rules_that_the_library_omits(game, fact):
    assert fact in shown(table_after(game)[1])


def test_a_high_score_in_2048_is_not_a_win():
    table, _ = table_after("2048-v0")
    table.rules.data.update(score=20_000)
    assert play(table, [table.legal_moves()[0], "", ""]).rewards == [0.99]


def test_a_worse_button_earns_nothing():
    table, _ = table_after("Bandit-v0")
    means = table.rules.data["ground_truth"]
    assert play(table, [f"[{min(means, key=means.get)}]"] * 21).rewards == [0]


def test_a_drawn_hand_earns_nothing_by_giving_up():
    table, _ = table_after("Blackjack-v0")
    table.rules.data.update(player_hand=["K♠", "Q♠"], dealer_hand=["K♥", "Q♥"])
    assert play(table, ["[Stand]", "", ""]).rewards == [0]


def test_a_near_miss_in_countdown_is_capped():
    table, _ = table_after("Countdown-v0")
    table.rules.env.numbers = [table.rules.env.target - 2, 1]
    assert table.play("[0 1 +]").rewards == [0.99]


def test_a_wrong_sum_earns_nothing():
    letters = sorted(table_after("Cryptarithm-v0")[0].rules.env.letters)
    replies = map("[{} {}]".format, letters, "123456789")
    assert table_after("Cryptarithm-v0", *replies)[1].rewards == [0]


@pytest.mark.parametrize("game", ["Crosswords-v0", "Crosswords-v0-hardcore"])
def test_crosswords_have_fair_clues_and_enough_turns(game):
    for seed in range(20):
        rules = table_after(game, seed=seed)[0].rules
        assert list(rules.data["clues"]) == list(rules.data["placed_words"])
        assert len(solvers.crosswords(rules)) <= rules.state.max_turns
        for word, clue in rules.data["clues"].items():
            assert word not in clue.lower()
            assert f"({len(word)} letters)" in clue


def test_fifteen_puzzles_are_dealt_from_the_positions_that_slides_reach():
    table, _ = table_after("FifteenPuzzle-v0")
    env, rng = table.rules.env, random.Random(0)
    env.board = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 14, None]]
    assert not fifteen_puzzle._solvable(env.board)
    env.board[3] = [13, 14, 15, None]
    for _ in range(100):
        env._move(rng.choice(["up", "down", "left", "right"]))
        assert fifteen_puzzle._solvable(env.board)
    for seed in range(20):
        table, _ = table_after("FifteenPuzzle-v0", seed=seed)
        assert fifteen_puzzle._solvable(table.rules.env.board)
    assert shown(table.play(table.rules.legal_moves()[0])).count("Board") == 1


def test_the_lake_prompt_names_the_true_start():
    corners = {
        (0, 0): "top-left",
        (0, 3): "top-right",
        (3, 0): "bottom-left",
        (3, 3): "bottom-right",
    }
    for seed in range(8):
        table, step = table_after("FrozenLake-v0-random", seed=seed)
        assert f"start ({corners[table.rules.data['player_pos']]})" in shown(step)
        assert f"goal ({corners[table.rules.data['goal_pos']]})" in shown(step)


def test_six_wrong_words_lose_hangman():
    assert table_after("Hangman-v0", *["[zzz]"] * 6)[1].rewards == [0]


def test_lights_out_deals_again_when_its_presses_cancel(monkeypatch):
    presses = iter([6, 5])
    monkeypatch.setattr(textarena_compat.random, "randint", lambda *_: next(presses), False)
    monkeypatch.setattr(textarena_compat.random, "randrange", lambda _: 0, False)
    table, step = table_after("LightsOut-v0")
    assert "0: O O . . ." in shown(step)
    assert "%" not in shown(step)
    assert play(table, ["[3 3]", "[2 1]"] + ["[0 4]"] * 18).rewards == [0]


@pytest.mark.parametrize("game", ["LogicPuzzle-v0", "LogicPuzzle-v0-hard"])
def test_the_clues_as_written_fit_exactly_one_solution(game):
    def holds(clue, groups):
        claims = [
            any({first, second} <= set(group) for group in groups) == (verb == "goes")
            for first, verb, second in re.findall(r"(\w+) (goes|does not go) with (\w+)", clue)
        ]
        return claims[-1] or not all(claims[:-1])

    for seed in range(10):
        env = table_after(game, seed=seed)[0].rules.env
        left, right = env.game_board_solution.values()
        row = next(iter(left))
        orders = product(permutations(left[row]), permutations(right[row]))
        candidates = [list(zip(left, *order, strict=True)) for order in orders]
        (fit,) = [each for each in candidates if all(holds(clue, each) for clue in env.clues)]
        assert all(left[name][a] == right[name][b] == "O" for name, a, b in fit)


def test_a_logic_cell_may_be_named_column_first():
    table, _ = table_after("LogicPuzzle-v0")
    _, row, column = table.rules.env.cells()[0]
    assert table.play(f"[{column} {row} x]").action == f"[{row} {column} X]"


def test_a_mine_ends_the_match():
    table, _ = table_after("Minesweeper-v0-hard", "[2 2]")
    row, column = solvers.cells(table.rules.env.grid, lambda count: count < 0)[0]
    step = table.play(f"[{row} {column}]")
    assert (step.rewards, step.invalid) == ([0], "")
    assert table.rules.state.max_turns >= 12 * 12 - 30


def test_pegs_jump_in_straight_lines():
    jumps = table_after("PegJump-v0")[0].rules.env.ALLOWED_MOVES
    assert len(set(jumps)) == 36
    assert (11, 12, 13) in jumps
    assert (7, 11, 13) not in jumps


def test_every_board_shown_holds_a_set():
    extra_cards = False
    for seed in range(5):
        table, step = table_after("Set-v0", seed=seed)
        replies = solvers.find_sets(table.rules)
        while step.to_move is not None:
            assert _has_set(table.rules.data["board"])
            extra_cards |= "15: " in shown(step)
            step = table.play(next(replies))
    assert extra_cards


def test_satisfied_numbers_without_a_loop_are_not_a_win():
    table, _ = table_after("Slitherlink-v0")
    table.rules.env.clues = [[0, None, None, None]] + [[None] * 4] * 3
    assert play(table, ["[h 4 3]"] * 200).rewards == [0.99]


def test_sokoban_says_when_the_player_hides_a_goal():
    table, _ = table_after("Sokoban-v0")
    env = table.rules.env
    env.room_fixed[tuple(env.player_position)] = 1
    assert "standing" not in env.create_board_str(env.room_state)
    env.room_fixed[tuple(env.player_position)] = 2
    assert "standing on a goal" in env.create_board_str(env.room_state)


def test_a_hard_sudoku_has_one_solution():
    env = table_after("Sudoku-v0-hard")[0].rules.env
    assert list(sudoku.solutions(env.game_board)) == [env.full_grid]


def test_the_guess_of_a_cup_is_shown():
    assert table_after("ThreeCardMonte-v0", "[1]")[1].public


@pytest.mark.parametrize(
    ("game", "fewest", "most"),
    [("WordLadder-v0", 5, 7), ("WordLadder-v0-medium", 8, 12), ("WordLadder-v0-hard", 13, 15)],
)
def test_the_shortest_ladder_has_the_length_of_its_level(game, fewest, most):
    for seed in range(5):
        assert fewest <= len(solvers.ladder(table_after(game, seed=seed)[0].rules)) <= most


def test_wordle_scores_the_best_guess():
    table, _ = table_after("Wordle-v0")
    table.rules.data["secret_word"] = "light"
    guesses = ["[night]", "[abode]", "[crane]", "[mouse]", "[proud]", "[woman]"]
    assert play(table, guesses).rewards == [0.8]


def test_a_word_counts_wherever_it_is_spelled_but_only_once():
    table, _ = table_after("WordSearch-v0")
    env = table.rules.env
    word = min(env.placed_words, key=len)
    env.game_board[-1][: len(word)] = word
    last = len(env.game_board) - 1
    guess = f"[{last} 0 {last} {len(word) - 1}]"
    assert f"spells {word}" in shown(table.play(guess))
    assert table.play(guess).invalid


def test_rush_hour_ends_after_100_moves():
    table, _ = table_after("RushHour-v0")
    there = next(move for move in table.rules.legal_moves() if "X" not in move)
    back = there.translate(str.maketrans("+-", "-+"))
    assert 0 <= play(table, [there, back] * 50).rewards[0] < 1
