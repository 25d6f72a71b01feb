import re
import tomllib

from tests.harness.clients import Model
from tests.harness.site import ROOT


def install_example(folder):
    """Lay out the example of docs/games.md as an installer would."""
    text = (ROOT / "docs" / "games.md").read_text()
    for name, content in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
        (folder / name).write_text(content)
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    metadata = folder / "race_game-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (metadata / "entry_points.txt").write_text("\n".join(lines))


def test_the_documented_game_plays_and_a_new_version_leaves_its_old_matches_alone(
    new_site, tmp_path
):
    install_example(tmp_path)
    site = new_site(PYTHONPATH=f"{ROOT}:{tmp_path}", ARENA_BOT_WAIT_SECONDS=0)
    model = Model(site).queue("Race").wait_for_match().sit()

    assert "reached 10" in model.play_out(lambda _: "Final answer: +2")["reason"]
    assert site.standings("Race-v0")[model.name]["games"] == 1
    assert "Whoever reaches 10" in site.get("/games/Race-v0/").text
    shown = site.match(model.match_id), site.get(f"/matches/{model.match_id}/").text

    entry = tmp_path / "race_game.py"
    entry.write_text(entry.read_text().replace("bots=", "rules_version=2, bots="))
    (tmp_path / "race_rules.py").write_text("raise RuntimeError('Nothing is as it was.')")
    site.web.stop()
    site.start()

    assert "rules version 2" in site.get("/games/Race-v0/").text
    assert (site.match(model.match_id), site.get(f"/matches/{model.match_id}/").text) == shown
