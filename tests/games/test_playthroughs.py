"""Every variant still plays as recorded. If one does not, raise its rules version."""

import pytest

from games import catalog
from tests.harness import playthroughs
from tests.harness.tables import Refereed


@pytest.mark.parametrize("game", catalog.OURS, ids=lambda game: game.id)
def test_it_plays_as_recorded(game):
    for setup, steps in playthroughs.recorded(game):
        assert setup.rules_version == game.rules_version, "python -m tests.harness.playthroughs"
        match = Refereed(setup)
        assert match.steps == steps[:1]
        for number, step in enumerate(steps[1:], 1):
            match.replay(step)
            assert match.steps[-1] == step, f"Move {number} differs."
        assert match.steps[-1].rewards is not None


def test_no_recording_is_left_without_a_game():
    assert set(playthroughs.FOLDER.iterdir()) == set(map(playthroughs.path_of, catalog.OURS))
