import pytest

from arena_games.steps import lines_for
from tests.harness.tables import table_after


def test_an_invalid_move_is_explained_to_its_seat_and_hidden_from_the_other():
    _, step = table_after("TicTacToe-v0", "[4]", "[4]")
    assert (step.invalid, step.to_move, step.public) == ("illegal", 1, False)
    assert lines_for(0, step.messages) == []
    _, notice, kind = lines_for(1, step.messages)[-1]
    assert "already occupied" in notice
    assert kind == 4


@pytest.mark.parametrize("replies", [("no", "no"), ("no", "[9]"), ("[9]", "no"), ("[9]", "[9]")])
def test_unreadable_and_illegal_moves_share_one_allowance(replies):
    _, step = table_after("TicTacToe-v0", *replies)
    assert (step.rewards, step.fatal) == ([-1, 1], True)


def test_a_valid_move_restores_the_allowance():
    _, step = table_after("TicTacToe-v0", "no", "[0]", "[1]", "no")
    assert step.rewards is None


def test_a_finished_game_takes_no_more_moves():
    table, _ = table_after("TicTacToe-v0", "no", "no")
    with pytest.raises(ValueError, match="over"):
        table.play("[0]")


def test_the_turn_cap_ends_a_game_that_would_not():
    _, step = table_after("Trouble-v0", *["[pass]"] * 50)
    assert step.rewards == [0, 0]


def test_the_mafia_still_kills_once_the_doctor_and_detective_are_dead():
    table, step = table_after("SecretMafia-v0", seats=10)
    roles = table.rules.roles()
    victims = [roles.index("Doctor"), roles.index("Detective"), roles.index("Villager")]
    for victim in victims:  # The first night, the first vote and the second night.
        while victim in step.views["public"]["alive"]:
            protects = table.rules.env.phase.name == "NIGHT_DOCTOR"
            step = table.play(f"[{roles.index('Mafia') if protects else victim}]")

    assert (-1, f"Player {victims[-1]} was killed during the night.", 4, None) in step.messages
