"""Whole matches, and what each correction to a board game changes."""

import copy
import itertools

import pytest

from tests.games.boards.playing import DRAW, FIRST, SECOND, play, set_out, start, text
from tests.harness.tables import bot_match, table_after


@pytest.mark.parametrize(
    ("game", "moves", "rewards"),
    [
        ("ReverseTicTacToe-v0", "0/3/1/4/2", SECOND),
        ("ReverseTicTacToe-v0", "4/0/8/2/1/7/3/5/6", DRAW),
        ("WildTicTacToe-v0", "x 0/O,8/X 1/x2", SECOND),
        ("ThreePlayerTicTacToe-v0", "0/5/10/1/6/11/2/7/12/24/8", [-1, 1, -1]),
        ("Breakthrough-v0-tiny", "a2a3/e4-e3/a3xb4/e3d2/b4a5", FIRST),
        ("Chopsticks-v0", "attack 0 0/attack 0 0/attack 0 0/attack 1 0/attack 0 1", FIRST),
        # Both get a line, but O's ends with move 5 and X's with move 6.
        ("QuantumTicTacToe-v0", "0,3/0,3/1,4/1,4/2,5/2,5", FIRST),
    ],
)
def test_a_whole_match(game, moves, rewards):
    assert play(start(game), moves).rewards == rewards


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("Alquerque-v0", "higher score wins"),
        ("Breakthrough-v0-blind", "two nearest rows"),
        ("Chopsticks-v0-long", "After 80 turns"),
        ("LinesOfAction-v0", "60 moves"),
        ("MemoryGame-v0", "after 30 turns"),
        ("Stratego-v0", "is not occupied"),
        ("Stratego-v0", "MS Marshal"),
        ("Surround-v0", "shows you as '1'"),
        ("UltimateTicTacToe-v0", "three mini-boards in a row"),
        ("WordChains-v0", "exactly one letter longer"),
    ],
)
def test_the_prompt_gives_the_rule(game, words):
    assert words in text(table_after(game)[1], 1)


@pytest.mark.parametrize(
    ("game", "files", "gap"),
    [("Alquerque-v0", "abcde", " "), ("LinesOfAction-v0", "abcdefgh", "")],
)
def test_the_library_accepts_exactly_the_listed_moves(game, files, gap):
    *_, (table, _) = itertools.islice(bot_match(game), 9)
    squares = [f"{file}{rank + 1}" for file in files for rank in range(len(files))]
    accepted, trial = set(), copy.deepcopy(table)
    for source, target in itertools.product(squares, squares):
        trial.rules.state.error_count = trial.moves = 0
        if trial.apply(move := f"[{source}{gap}{target}]")[1] is None:
            accepted.add(move)
            trial = copy.deepcopy(table)
    assert accepted == set(table.rules.legal_moves())


def test_alquerque_blocks_a_player_only_on_their_turn():
    table = start("Alquerque-v0")
    set_out(table.rules.data["board"], "....B", "R....", ".....", ".....", ".....")
    assert play(table, "a4 a5").rewards is None
    assert play(table, "e5 e4").rewards == SECOND


def test_breakthrough_is_lost_by_a_blocked_player():
    table = start("Breakthrough-v0-tiny")
    set_out(table.rules.data["board"], ".....", "W....", ".....", "B....", ".....")
    step = play(table, "a2a3")
    assert step.rewards == FIRST
    assert " 3 | W" in text(step, None)


def test_blind_breakthrough_lists_no_moves():
    assert start("Breakthrough-v0-blind").rules.legal_moves() is None


def test_crusade_goes_to_the_player_with_more_captures():
    table = start("Crusade-v0")
    play(table, "b2 c4/g8 h6/c4 d6/h6 g8/d6 b7/g8 h6")
    play(table, "/".join(["g1 h3/h6 g8/h3 g1/g8 h6"] * 8))
    assert play(table, "g1 h3/h6 g8").rewards == FIRST


@pytest.mark.parametrize(
    ("rows", "move", "rewards"),
    [
        (["O.O.....", "........", "X......X"], "a8b7", FIRST),
        (["O.X.....", ".......X", "........", ".....O.."], "a8c8", SECOND),
        (["XO....OX", "OO....OO", "........", "...O...."], "d5d4", FIRST),
    ],
    ids=["connected", "opponent connected", "opponent blocked"],
)
def test_lines_of_action_endings(rows, move, rewards):
    table = start("LinesOfAction-v0")
    set_out(table.rules.data["board"], *rows, *["." * 8] * (8 - len(rows)))
    assert play(table, move).rewards == rewards


def test_lines_of_action_counts_the_first_position_as_seen():
    there_and_back = "b1b3/h5f5/b3b1/f5h5"
    assert play(start("LinesOfAction-v0"), f"{there_and_back}/{there_and_back}").rewards == DRAW


@pytest.mark.parametrize("game", ["Battleship-v0-standard", "Battleship-v0-large"])
def test_battleship_is_won_by_sinking_every_ship(game):
    table = start(game)
    ships = [
        f"{chr(ord('a') + row)}{column}"
        for row, marks in enumerate(table.rules.data["board"][1])
        for column, mark in enumerate(marks)
        if mark != "~"
    ]
    shots = [shot for ship in ships for shot in (ship, ship)]
    step = play(table, "/".join(shots[:-1]))
    assert step.rewards == FIRST
    assert "Sunk!" in text(step, 0)
    assert "Your Ships" not in text(step, None)


def test_wide_battleship_names_the_whole_square():
    table = start("Battleship-v0-large")
    assert "fired at A12" in text(play(table, "a12/A 12"), 0)
    assert table.play("[a12]").invalid


def test_chopsticks_refuses_a_hand_of_five():
    table = start("Chopsticks-v0")
    table.rules.data["hands"][0] = [3, 2]
    assert table.play("[split 5 0]").invalid
    play(table, "split 4 1")


@pytest.mark.parametrize(
    ("game", "moves", "illegal"),
    [
        ("Chopsticks-v0", ["split 2 0"] * 2 + ["split 1 1"] * 2, "[split 3 3]"),
        ("MemoryGame-v0", ["0 0 3 3"], "[0 0 0 0]"),
        ("Checkers-v0", ["5 0 4 1", "2 1 3 0"], "[0 0 0 0]"),
    ],
)
def test_the_turn_limit_is_exact_and_counts_no_invalid_move(game, moves, illegal):
    table = start(game)
    table.rules.state.turn = table.rules.env.max_turns - 2
    play(table, moves[0])
    assert table.play(illegal).rewards is None
    assert play(table, moves[1 % len(moves)]).rewards == DRAW


def test_memory_is_won_by_matching_every_pair():
    table = start("MemoryGame-v0-hard")
    cards = sorted(
        (card, f"{row} {column}")
        for row, line in enumerate(table.rules.data["board"])
        for column, card in enumerate(line)
    )
    assert all(card.isalnum() for card, _ in cards)
    pairs = (f"{cards[at][1]} {cards[at + 1][1]}" for at in range(0, 64, 2))
    assert play(table, "/".join(pairs)).rewards == FIRST


def test_a_quantum_collapse_reaches_marks_outside_the_loop():
    table = start("QuantumTicTacToe-v0")
    step = play(table, "1,8/0,1/1,0")
    assert table.rules.env.solid == {0: 3, 1: 2, 8: 1}
    assert "[8] <O1>" in text(step, None)
    assert table.play("[8,4]").invalid


@pytest.mark.parametrize(
    ("moves", "rewards"),
    [("0,1/0,1/2,3/2,3/4,5/4,5/7,8/7,8", DRAW), ("0,1/0,1/2,4/2,4/5,6/5,6/3,8/3,8", FIRST)],
)
def test_the_last_quantum_cell_goes_to_o(moves, rewards):
    table = start("QuantumTicTacToe-v0")
    assert play(table, moves).rewards == rewards
    assert not table.rules.env.open_cells()


@pytest.mark.parametrize(("taken", "rewards"), [(" ", DRAW), ("O", FIRST)])
def test_ultimate_ends_with_its_last_cell(taken, rewards):
    table = start("UltimateTicTacToe-v0")
    for board in table.rules.data["board"]:
        set_out(board, "OXO", "OXX", "XOO")
    last = "OO." if taken == "O" else "OX."
    set_out(table.rules.data["board"][2], last, "XXO", "OOX", empty=" ")
    table.rules.data["macro_board"][0][:2] = taken * 2
    assert play(table, "2,2").rewards == rewards


def test_surround_hides_a_move_until_all_have_chosen():
    table = start("Surround-v0")
    players = table.rules.data["players"]
    players[0].position, players[1].position = (0, 0), (2, 2)
    assert play(table, "a").messages == []
    step = play(table, "up")
    assert step.rewards == SECOND
    assert "Final board" in text(step, None)


def test_surround_ties_players_who_forfeit_in_one_round():
    _, step = table_after("Surround-v0-large", "", "", "", "", "[up]", "[up]", "", "", seats=4)
    assert step.rewards == [-1, -1, 0, 1]


def test_checkers_crowns_and_captures():
    table = start("Checkers-v0")
    set_out(table.rules.env.board, "...b....", "..r.....", *["." * 8] * 6, empty=".")
    play(table, "1 2 0 1/0 3 1 2")
    assert play(table, "(0,1) -> (2,3)").rewards == FIRST
