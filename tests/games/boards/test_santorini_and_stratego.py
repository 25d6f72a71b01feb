from collections import Counter

import pytest

from tests.games.boards.playing import DRAW, FIRST, SECOND, play, start, text
from tests.harness.tables import table_after


def test_santorini_lists_each_player_their_own_moves():
    table, opening = table_after("SantoriniBaseFixed-v0")
    assert "[N1C2" not in text(opening, 1)
    step = play(table, "n1 c2 c1 c2")
    assert "Valid moves: [W" in text(step, 1)


def test_santorini_is_won_on_the_third_level():
    table = start("SantoriniBaseFixed-v0")
    table.rules.env.board[2][:2] = (3, None), (2, (0, 1))
    assert play(table, "N1C2C1C2").rewards == FIRST


def test_santorini_blocks_a_player_only_on_their_turn():
    table = start("SantoriniBaseFixed-v0")
    board = table.rules.env.board
    board[:] = [[(4, None)] * 5 for _ in range(5)]
    board[0][:2] = (0, None), (1, (0, 1))
    board[4][:2] = (0, None), (0, (1, 1))
    assert play(table, "N1A2A1A2").rewards is None
    assert play(table, "W1E2E1E2").rewards == SECOND


def stratego_with(**pieces):
    """Seat 0 owns the pieces in rows A and B."""
    table = start("Stratego-v0")
    env = table.rules.env
    for squares in env.player_pieces.values():
        while squares:
            row, column = squares.pop()
            env.board[row][column] = None
    for name, rank in pieces.items():
        row, column = ord(name[0]) - ord("A"), int(name[1])
        env.board[row][column] = {"rank": rank, "player": int(row > 1)}
        env.player_pieces[int(row > 1)].append((row, column))
    return table


@pytest.mark.parametrize(
    ("pieces", "moves", "rewards"),
    [
        ({"B0": "Miner", "C0": "Bomb", "D1": "Flag", "J0": "Spy"}, "B0 C0/J0 J1/C0 C1", None),
        ({"B0": "Scout", "C0": "Flag", "J0": "Spy"}, "B0 C0", FIRST),
        ({"B0": "Major", "C0": "Spy", "J0": "Flag"}, "B0 C0", FIRST),
        ({"B0": "Spy", "C0": "Major", "J0": "Flag"}, "B0 C0", SECOND),
        ({"B0": "Spy", "C0": "Spy", "J0": "Flag"}, "B0 C0", DRAW),
        ({"B0": "Spy", "J0": "Spy", "J1": "Bomb", "I0": "Flag"}, "B0 C0", FIRST),
    ],
)
def test_stratego_endings(pieces, moves, rewards):
    assert play(stratego_with(**pieces), moves).rewards == rewards


def test_stratego_is_drawn_at_its_turn_limit():
    table = stratego_with(B0="Spy", J0="Spy")
    table.rules.state.turn = 999
    assert table.play("[F6 F7]").invalid
    assert play(table, "B0 C0").rewards == DRAW


def test_stratego_deals_equal_armies_and_shows_each_only_to_its_owner():
    table, opening = table_after("Stratego-v0")
    board = table.rules.env.board
    ranks = [Counter(p["rank"] for row in rows for p in row) for rows in (board[:4], board[6:])]
    assert ranks[0] == ranks[1] == table.rules.env.piece_counts
    step = table.play(table.rules.legal_moves()[0])
    assert "Current Board" not in text(opening, 1) + text(step, 0) + text(step, None)
    assert "Current Board" in text(step, 1)
