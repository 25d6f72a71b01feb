import pytest

from arena_games.steps import as_prompt, lines_for, view_for
from tests.harness.tables import assert_secrets_kept, table_after

GAME = "ThreePlayerIPD-v0"
CHAT = ["Hello."] * 3
ROUND = [*CHAT, "[1 defect] [2 defect]", "[0 defect, 2 cooperate]", "[0 cooperate] [1 cooperate]"]


def test_players_rank_by_score():
    _, step = table_after(GAME, *ROUND * 5)
    assert view_for(None, step.views)["scores"] == [30, 20, 15]
    assert step.rewards == [1, 0, -1]


@pytest.mark.parametrize(
    "reply",
    [
        "I am not sure.",
        "[1 defect]",
        "[0 defect] [1 defect]",
        "[1 defect] [1 cooperate] [2 defect]",
        "[1 defect] [3 defect]",
    ],
)
def test_both_decisions_are_required(reply):
    _, step = table_after(GAME, *CHAT, reply)
    assert step.invalid
    assert (step.to_move, view_for(0, step.views)["pending"]) == (0, None)


def test_each_prompt_has_an_example_that_its_seat_may_play_and_promises_no_default():
    prompt = as_prompt(lines_for(1, table_after(GAME)[1].messages))
    assert "[0 defect] [2 cooperate]" in prompt
    assert "default" not in prompt


@pytest.mark.parametrize("fault", ["?", "[0 defect]"])
def test_a_forfeit_keeps_the_order_of_the_others(fault):
    _, step = table_after(GAME, *ROUND, *ROUND[:4], fault, fault)
    assert step.rewards == [1, -1, 0]


def test_everybody_hears_the_chat_once_and_nobody_a_pending_decision():
    _, step = table_after(GAME, "Hello.")
    assert all(lines_for(seat, step.messages) == [(0, "Hello.", 2)] for seat in (None, 0, 1, 2))
    assert lines_for(1, table_after(GAME, *ROUND[:4])[1].messages) == []


def test_secrets_are_kept():
    def change(rules, viewer):
        for seat in set(rules.seats) - {viewer}:
            row = rules.data["decisions"][seat]
            row.update({other: choice and "changed" for other, choice in row.items()})

    assert_secrets_kept(GAME, change)
