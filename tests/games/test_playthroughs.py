"""Every variant still plays as recorded. If one does not, raise its rules version."""

from dataclasses import replace
from pathlib import Path

import pytest

from arena_games import catalog, families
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


@pytest.mark.parametrize("game", catalog.OURS, ids=lambda game: game.id)
def test_its_entry_says_whether_the_seed_matters(game):
    setup, steps = playthroughs.recorded(game)[0]

    def plays_alike(seed):
        match = Refereed(replace(setup, seed=seed))
        for step in steps[1:]:
            if match.steps != steps[: len(match.steps)]:
                return False
            match.replay(step)
        return match.steps == steps

    assert game.chance != all(map(plays_alike, (1, 2, 3)))


def test_no_recording_is_left_without_a_game():
    files = Path(families.__file__).parent.glob("*/playthroughs/*")
    assert set(files) == set(map(playthroughs.path_of, catalog.OURS))
