import chess
import pytest

from tests.harness.tables import table_after


def at(fen):
    table, _ = table_after("Chess-v0")
    table.rules.env.board = chess.Board(fen)
    return table


@pytest.mark.parametrize(
    "reply",
    [
        "[g1f3]",
        "[G1F3]",
        "g1-f3",
        "[g1 f3]",
        "Nf3",
        "[nf3]",
        "[1. Nf3!?]",
        "**Final Answer: Ng1-f3**",
    ],
)
def test_uci_and_algebraic_notation_are_one_action(reply):
    assert table_after("Chess-v0", reply)[1].action == "[g1f3]"


@pytest.mark.parametrize("reply", ["[e2e2]", "[e2e4] no, [Qh5]", "[O-O]", "Final Answer: e5"])
def test_an_illegal_move_is_invalid_and_no_other_is_played(reply):
    _, step = table_after("Chess-v0", reply)
    assert (step.invalid, step.views["public"]["fen"]) == ("illegal", chess.STARTING_FEN)


@pytest.mark.parametrize(
    ("fen", "reply", "action"),
    [
        ("4k3/8/8/8/8/2p5/1P1B4/4K2R w K - 0 1", "bxc3", "[b2c3]"),
        ("4k3/8/8/8/8/2p5/1P1B4/4K2R w K - 0 1", "Bxc3", "[d2c3]"),
        ("4k3/8/8/8/8/2p5/3B4/4K2R w K - 0 1", "bxc3", "[d2c3]"),
        ("4k3/8/8/8/8/2p5/1P6/4K2R w K - 0 1", "Bxc3", "[Bxc3]"),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "0-0", "[e1g1]"),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "o-o", "[e1g1]"),
        ("4k3/P7/8/8/8/8/8/4K3 w - - 0 1", "a8=N", "[a7a8n]"),
        ("4k3/P7/8/8/8/8/8/4K3 w - - 0 1", "[a7a8]", "[a7a8]"),
        ("4k3/8/8/8/8/8/4K3/R6R w - - 0 1", "Rc1", "[Rc1]"),
    ],
)
def test_close_readings(fen, reply, action):
    table = at(fen)
    legal = action in table.rules.legal_moves()
    step = table.play(reply)
    assert (step.action, bool(step.invalid)) == (action, not legal)


def test_checkmate_wins():
    assert table_after("Chess-v0", "f3", "e5", "g4", "Qh4#")[1].rewards == [-1, 1]


def test_the_move_limit_is_a_draw():
    table, _ = table_after("Chess-v0")
    assert table.rules.env.max_turns == 100
    table.rules.env.max_turns = 2
    assert [table.play(move).rewards for move in ("e4", "e5")] == [None, [0, 0]]


def test_blind_chess_shows_no_board():
    _, step = table_after("Chess-v0-blind", "e4")
    assert "board" not in step.views["public"]
    assert step.views["seats"][1]["legal"] is None
