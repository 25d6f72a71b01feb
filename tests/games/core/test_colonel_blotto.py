import pytest

from arena_games.steps import as_prompt, lines_for, view_for
from tests.harness.tables import assert_secrets_kept, table_after

GAME = "ColonelBlotto-v0"


def test_a_majority_of_rounds_wins_and_no_further_round_is_announced():
    _, step = table_after(GAME, *["[A20]", "[B10 C10]"] * 5)
    assert step.rewards == [-1, 1]
    assert "Round 6" not in as_prompt(lines_for(0, step.messages))
    assert view_for(None, step.views)["battles"][0] == [[20, 0, 0], [0, 10, 10]]


def test_tied_rounds_draw():
    assert table_after(GAME, *["[A20]"] * 18)[1].rewards == [0, 0]


def test_the_prompt_explains_ties():
    assert "tied field" in as_prompt(lines_for(0, table_after(GAME)[1].messages))


@pytest.mark.parametrize("reply", ["[c:5, a:15]", "[A=15; C=5]", "Not [A20] but [A15C5]"])
def test_spellings(reply):
    assert table_after(GAME, reply)[1].action == "[A15 B0 C5]"


@pytest.mark.parametrize("reply", ["[A19]", "[A10 A10]", "[A10 Z10]", "[A25 B-5]"])
def test_bad_allocations_are_refused(reply):
    assert table_after(GAME, reply)[1].invalid == "illegal"


def test_a_pending_allocation_is_told_to_nobody_else():
    _, step = table_after(GAME, "[A20]")
    assert lines_for(1, step.messages) == []


def test_secrets_are_kept():
    def change(rules, viewer):
        for seat in set(rules.seats) - {viewer}:
            rules.data["fields"][0][f"player_{seat}_units"] += 1

    assert_secrets_kept(GAME, change)
