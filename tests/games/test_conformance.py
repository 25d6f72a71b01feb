"""Every game of the catalog passes the checks that we ship, and they notice a game that fails."""

from dataclasses import replace

import pytest

from arena_games import catalog
from arena_games import display as d
from arena_games.conformance import checks, displays

ONCE_A_FAMILY = {
    checks.accepts_no_move_that_it_does_not_list,
    checks.gives_an_eliminated_seat_no_more_turns,
    checks.redeals_only_what_a_seat_cannot_know,
}
"""These are slow, and a variant only changes its family's sizes."""


@pytest.mark.parametrize(
    ("check", "game"),
    [
        pytest.param(check, game, id=f"{check.__name__}-{game.id}")
        for check in checks.CHECKS
        for game in catalog.OURS
        if check not in ONCE_A_FAMILY or game in catalog.families()
    ],
)
def test_it(check, game):
    check(game)


@pytest.mark.parametrize(
    ("check", "change", "why"),
    [
        (checks.starts_at_its_smallest_and_largest_size, {"teams": True}, "`teams`"),
        (checks.says_whether_the_seed_matters, {"chance": True}, "chance=False"),
        (checks.can_read_the_examples_in_its_move_format, {"move_format": "[x]"}, "takes \\[x"),
        (checks.plays_as_recorded, {"rules_version": 2}, "arena-games record"),
        (checks.can_arrange_its_drawing_for_every_viewer, {"rules_version": 2}, "other rules"),
    ],
)
def test_a_wrong_entry_is_noticed(check, change, why):
    with pytest.raises(checks.NonconformanceError, match=why):
        check(replace(catalog.find("Nim"), **change))


@pytest.mark.parametrize(
    ("shown", "move", "why"),
    [
        (d.display(d.grid([["", ""]])), "[0 1]", "does not show"),
        (d.display(d.cards([d.item("K♠", key="play 2")])), "[play 2]", "does not show"),
        (d.display(picks={r"\[pile 0\]": ["Pile 1"]}), "[pile 0]", "says 1"),
        (d.display(d.grid([["", ""]], row_labels=[0], col_labels=[0, 2])), "[0 0]", "leaves out"),
    ],
)
def test_a_board_whose_numbers_are_not_those_of_its_moves_is_noticed(shown, move, why):
    assert why in displays.fault(shown, [move], talks=False)
