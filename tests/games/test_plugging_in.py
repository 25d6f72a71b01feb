"""Games of other packages: the example, one with global generators, and broken ones."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from playwright.sync_api import expect

from tests.harness.clients import Model
from tests.harness.pages import assert_accessible, my_turn, start
from tests.harness.site import ROOT

DICE_GAME = {
    "dice_game.py": """
from arena_games.game import Game, weigh

GAMES = [Game(
    id="Dice-v0", number=10_100, family="Dice", rules="dice_rules:Dice", description="Roll.",
    move_format="Answer [roll].", skills=weigh(uncertainty=1),
    bots={"random": "arena_games.bots.listed:any_legal_move"},
)]
""",
    "dice_rules.py": """
import random
import numpy
import textarena as ta
from arena_games.rules.base import Rules

class DiceEnv(ta.Env):
    def reset(self, num_players, seed=None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={}, player_prompt_function=lambda **_: "Roll 12 to win.")

    def step(self, action):
        state, roll = self.state, random.randint(1, 6) + int(numpy.random.randint(1, 7))
        state.add_observation(f"It is {roll}.", ta.ObservationType.GAME_MESSAGE)
        if roll == 12:
            state.set_winner(state.current_player_id, "Twelve.")
        return state.step()

class Dice(Rules):
    env_class = DiceEnv
    moves = {"roll": "[roll]"}

    def legal_moves(self):
        return ["[roll]"]
""",
}
ROLLED_BY_THE_FIRST_RELEASE = "['It is 6.', 'It is 5.', 'It is 10.', 'It is 8.']"
HOST_PROGRAM = """
import random, numpy, textarena
from arena_games.steps import Setup
from arena_games.running_game import RunningGame

def host():
    return random.getstate(), numpy.random.get_state()[1:3][0].tolist(), dict(vars(textarena.State))
before, table = host(), RunningGame(Setup("Dice-v0", 1, 5, 2))
print([table.play("[roll]").messages[0][1] for _ in range(4)])
assert host() == before
"""


def register(folder, name, **points):
    """As an installer would."""
    (metadata := folder / f"{name}-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    lines = (f"{point} = {target}" for point, target in points.items())
    (metadata / "entry_points.txt").write_text("\n".join(["[arena.games]", *lines]))


@pytest.fixture
def path(tmp_path):
    """A module search path on which the example is installed."""
    example = ROOT / "games" / "examples" / "race"
    shutil.copytree(example / "race_game", tmp_path / "race_game")
    project = tomllib.loads((example / "pyproject.toml").read_text())["project"]
    register(tmp_path, "race_game", **project["entry-points"]["arena.games"])
    return os.pathsep.join(map(str, [ROOT, ROOT / "games", tmp_path]))


def python(path, *arguments):
    env = os.environ | {"PYTHONPATH": path}
    return subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)


def test_a_person_plays_the_example_by_clicks_against_its_bot(new_site, browser, path):
    site = new_site(PYTHONPATH=path)
    page = start(browser, site, "Race-v0-long", "House Reference Bot (bot)")
    assert my_turn(page)
    expect(page.locator(".race-track i")).to_have_count(20)
    expect(page.locator(".race-track")).to_have_css("display", "flex")
    assert_accessible(page)
    page.get_by_role("button", name="Add 2").click()
    while my_turn(page):
        page.get_by_role("button", name="Add 1").click()
    assert "reached 20" in site.match(1)["reason"]


def test_a_new_rules_version_leaves_old_matches_alone(new_site, tmp_path, path):
    site = new_site(PYTHONPATH=path, ARENA_BOT_WAIT_SECONDS=0)
    model = Model(site).queue("Race").wait_for_match().sit()

    assert "reached 10" in model.play_out(lambda _: "Final answer: +2")["reason"]
    assert site.standings("Race-v0")[model.name]["games"] == 1
    assert "Whoever reaches 10" in site.get("/games/Race-v0/").text
    shown = site.match(model.match_id), site.get(f"/matches/{model.match_id}/").text

    entry = tmp_path / "race_game" / "__init__.py"
    entry.write_text(entry.read_text().replace("bots=", "rules_version=2, bots="))
    entry.with_name("rules.py").write_text("raise RuntimeError('Nothing is as it was.')")
    site.web.stop()
    site.start()

    assert "rules version 2" in site.get("/games/Race-v0/").text
    note = " The rules have changed since, and this is the match as it was played."
    page = site.get(f"/matches/{model.match_id}/").text
    assert note in page and page.replace(note, "") == shown[1]
    assert site.match(model.match_id) == shown[0] | {"ladder": "open-10000-before-2"}
    assert site.standings("Race-v0") == {}


def test_an_author_checks_a_game_with_one_command(tmp_path, path):
    done = python(path, "-m", "arena_games", "check")
    assert (done.returncode, done.stdout.count(" passes ")) == (0, 2), done.stdout

    rules = tmp_path / "race_game" / "rules.py"
    rules.write_text(rules.read_text().replace('["[1]", "[2]"]', '["[1]", "[2]", "[3]"]'))
    done = python(path, "-m", "arena_games", "check", "Race-v0")
    assert done.returncode == 1
    assert "It lists [3] and refuses it: You may add only 1 or 2." in done.stdout
    assert "If you meant it, raise rules_version" in done.stdout


def test_a_plug_in_with_only_a_random_bot_gets_levels_from_the_general_search(tmp_path, path):
    def rated():
        done = python(path, "-m", "arena_games", "rate", "Race-v0", "--deals", "4")
        assert done.returncode == 0, done.stderr
        stored = tmp_path / "race_game" / "levels.json"
        ratings = json.loads(stored.read_text())["Race-v0"]["ratings"]
        stored.unlink()
        return list(ratings.values())

    assert len(rated()) == 6  # Its own reference bot is perfect, so it asks for no engine.

    entry = tmp_path / "race_game" / "__init__.py"
    text = entry.read_text().replace("engine=None,", "")
    entry.write_text(text.replace(' | {"reference": f"{__name__}.bots:reference"}', ""))
    searched = rated()
    assert len(searched) == 8 and searched[5] > 100


def test_a_plug_in_with_global_generators_plays_as_it_did_and_spares_its_host(
    new_site, tmp_path, path
):
    for name, text in DICE_GAME.items():
        (tmp_path / name).write_text(text)
    register(tmp_path, "dice_game", dice="dice_game:GAMES")
    done = python(path, "-c", HOST_PROGRAM)
    assert done.stdout.strip() == ROLLED_BY_THE_FIRST_RELEASE, done.stderr

    site = new_site(PYTHONPATH=path, ARENA_BOT_WAIT_SECONDS=0)
    model = Model(site).queue("Dice").wait_for_match().sit()
    assert model.play_out(lambda _: "[roll]")["reason"] == "Twelve."
    assert " 0 differ" in site.run("verify").stdout


def test_broken_plug_ins_are_skipped_and_reported(new_site, tmp_path, path):
    (tmp_path / "raises.py").write_text("import no_such_package")
    (tmp_path / "clashes.py").write_text("from arena_games.families.nim import GAMES")
    (tmp_path / "wrong.py").write_text("GAMES = ['Nim']")
    register(tmp_path, "broken", a="raises:GAMES", b="clashes", c="wrong")
    (tmp_path / "race_game" / "drawing.py").write_text("1 / 0")
    site = new_site(PYTHONPATH=path, ARENA_BOT_WAIT_SECONDS=0)

    for cause in ("No module named 'no_such_package'", "same id or number", "not 'Nim'"):
        assert cause in site.logs()
    model = Model(site).queue("Race").wait_for_match().sit()
    assert "reached 10" in model.play_out(lambda _: "[2]")["reason"]
    assert "The total is" in site.get(f"/matches/{model.match_id}/").text


def test_the_docs_example_of_another_openspiel_game_passes_the_checks(tmp_path, path):
    pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python")
    docs = (ROOT / "docs" / "openspiel.md").read_text()
    (tmp_path / "clobber").mkdir()
    for name, source in re.findall(r"```python\n# (clobber/\S+)\n(.*?)```", docs, re.DOTALL):
        (tmp_path / name).write_text(source)
    register(tmp_path, "clobber", clobber="clobber")

    for action in ("record", "check"):
        done = python(path, "-m", "arena_games", action, "Clobber")
        assert done.returncode == 0, done.stdout + done.stderr
    assert "Clobber-v0 passes" in done.stdout


def test_without_openspiel_its_games_are_off_and_make_names_the_extra(tmp_path, path):
    (tmp_path / "sitecustomize.py").write_text('import sys\nsys.modules["pyspiel"] = None')
    program = "import arena_games as a; print(*a.catalog.games(), *a.catalog.OURS); a.make('Go')"
    done = python(path, "-c", program)

    assert "Chess-v0" in done.stdout and "Hanabi" not in done.stdout
    assert done.stderr.endswith(
        "Go is off. It needs OpenSpiel, which is not installed. "
        "Install arena-games[engines], on Python 3.11 to 3.13.\n"
    )
