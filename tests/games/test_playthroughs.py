from pathlib import Path

import pytest

from arena_games import catalog, families
from arena_games.conformance import playthroughs
from arena_games.drawings import pictures
from tests.harness.playthroughs import script


def test_no_recording_is_left_without_a_game():
    files = Path(families.__file__).parent.glob("*/playthroughs/*")
    ours = [*catalog.OURS, *(game for game in catalog.known().values() if game.why_off)]
    assert set(files) == {kind.path_of(game) for kind in (playthroughs, pictures) for game in ours}


@pytest.mark.parametrize("game", ["KuhnPoker", "Wordle", "Chess-v0-blind"])
def test_recording_gives_what_is_stored_and_never_replaces_it(game):
    game = catalog.find(game)
    now = map(playthroughs.as_recorded, playthroughs.play(game, game.seats, script))
    assert list(now) == playthroughs.recorded(game)[0][1]
    assert not playthroughs.record(game, script)
