"""Replies and positions that were once misread or misjudged. They are model-labelled."""

import pytest

from arena_games.steps import as_prompt, lines_for
from tests.harness.tables import table_after

MAFIA, NIGHT = "SecretMafia-v0", ["[0]", "[0]", "[1]", "[0]"]
TALK = ["Hello."]


@pytest.mark.parametrize(
    ("game", "replies"),
    [
        (MAFIA, [*NIGHT, "analysisI am Mafia, so keep this quiet.assistantfinalMorning."]),
        (MAFIA, [*NIGHT, "[THINK]I am Mafia, so keep this quiet.[/THINK]Morning."]),
        (MAFIA, [*NIGHT, "I am Mafia, so keep this quiet.\nFinal answer: Morning."]),
        (
            "SimpleNegotiation-v0",
            ["38; keep this quiet.\n\\boxed{[Offer: 1 Wheat -> 1 Ore]}"],
        ),
        ("TwoDollar-v0", ["I need $1; keep this quiet.\nFinal answer: [Propose] $1.25"]),
        ("PublicGoodsGame-v0", ["{keep this quiet}\nFinal answer: {Hello}", "{Hi}", "{Hi}"]),
    ],
)
def test_no_other_seat_hears_the_working(game, replies):
    _, step = table_after(game, *replies)
    assert not step.invalid
    assert "keep this quiet" not in str(step.messages)


@pytest.mark.parametrize(
    ("game", "replies", "action"),
    [
        (MAFIA, [*NIGHT, *TALK * 15, "My vote: [3]\n[Player 5] Good game, all."], "[3]"),
        (MAFIA, [*NIGHT, *TALK * 15, "[Player 1] I vote for [Player 3]"], "[3]"),
        (MAFIA, [*NIGHT, *TALK * 15, "[Player 3] is lying."], "[3]"),
        (
            "SimpleBlindAuction-v0",
            [*TALK * 6, "- Lamp: [Bid on Item 0: 120]\n- Vase: [Bid on Item 2: 75]"],
            "[Bid on Item 0: 120] [Bid on Item 2: 75]",
        ),
        (
            "AgeUp-v0",
            ["Workers: [gather wood 2]\nBuilding: [build house]"],
            "[gather wood 2] [build house]",
        ),
        (
            "ThreePlayerIPD-v0",
            [*TALK * 3, "- Player 1: [1 defect]\n- Player 2: [2 cooperate]"],
            "[1 defect] [2 cooperate]",
        ),
        ("Chess-v0", ["e4", "a6", "e5", "d5", "[exd6 e.p.]"], "[e5d6]"),
        ("Chess-v0", ["e4", "a6", "e5", "d5", "Final answer: e\xd7d6ep"], "[e5d6]"),
        ("Chess-v0", ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "[O\u2013O]"], "[e1g1]"),
        ("Chess-v0", ["[\u2658f3]"], "[g1f3]"),
        ("TowerOfHanoi-v0", ["[A \u2192 C]"], "[A C]"),
    ],
)
def test_the_whole_move_is_played(game, replies, action):
    _, step = table_after(game, *replies)
    assert (step.action, step.why_invalid) == (action, "")


@pytest.mark.parametrize("replies", [["[5]"], ["[0]", "[0]", "[0]"]])
def test_mafia_refuses_a_night_target_that_it_did_not_offer(replies):
    table, step = table_after(MAFIA, *replies)
    assert step.invalid == "illegal"
    assert replies[-1] not in table.rules.legal_moves()


def test_a_speakers_label_alone_is_no_vote():
    _, step = table_after(MAFIA, *NIGHT, *TALK * 15, "[Player 5] Good game, all.")
    assert step.invalid == "unreadable"


def test_chess_is_drawn_when_a_position_stands_for_the_third_time():
    dance = ["Nf3", "Nf6", "Ng1", "Ng8"] * 2
    table, step = table_after("Chess-v0", *dance[:-1])
    assert step.rewards is None
    step = table.play(dance[-1])
    assert (step.rewards, step.reason) == ([0, 0], "A draw by threefold repetition.")


def test_chess_is_drawn_after_fifty_moves_without_progress():
    table, _ = table_after("Chess-v0")
    table.rules.env.board.halfmove_clock = 98
    assert [table.play(move).rewards for move in ("Nf3", "Nf6")] == [None, [0, 0]]


def test_a_move_is_shown_as_its_players():
    _, step = table_after("Wordle-v0", "[crane]")
    assert as_prompt(lines_for(0, step.messages)).startswith("\n[Player 0] [crane]")
