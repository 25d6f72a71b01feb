"""The games that are played on OpenSpiel, on a site with it and on one without it."""

import json
import os
import re

import pytest

from arena_games import catalog
from tests.harness.endpoint import completion, with_context
from tests.harness.pages import PHONE, assert_accessible, my_turn, new_page, start
from tests.harness.seat_page import match_id
from tests.harness.site import ROOT

pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python")

HIDING = 'import sys\nsys.modules["pyspiel"] = None\n'
SHORT_LINES = {
    "Go-v0": ["e5|d4", "pass"],
    "Hex-v0": ["^k"],
    "Backgammon-v0": [r"off.*off", "off", r"^2\d/.* 2\d/", r"^2\d/", r"^1\d/.* 1\d/", r"^1\d/"],
    "GinRummy-v0": ["knock", "upcard"],
    "LeducPoker-v0": ["call", "bet"],
    "DotsAndBoxes-v0": [],
    "Quoridor-v0": [],
    "Hanabi-v0": ["play"],
}
"""Patterns for the moves that end each game soon, with the most wanted first."""


def short_move(game, legal, text):
    """Choose among the moves, given the text of the page or of the prompt."""
    wanted = SHORT_LINES[game]
    is_first = re.search(r"You are Player 0|You \((Red|to row 9)\)", text)
    if game == "Hex-v0" and is_first:
        wanted = ["^a"]
    if game == "GinRummy-v0" and (taken := re.findall(r"takes? (\w+)\.", text)):
        wanted = [*wanted, f"discard {taken[-1]}"]
    if game == "Quoridor-v0":
        steps = sorted((move for move in legal if len(move) == 4), key=lambda move: move[2])
        walls = [move for move in legal if move in ("[a1h]", "[h7v]")]
        legal = walls or (steps[::-1] if is_first else steps)
    return next((m for each in wanted for m in legal if re.search(each, m[1:-1])), legal[0])


def as_a_model(request):
    prompt = request["messages"][-1]["content"]
    game = next((game for game in SHORT_LINES if catalog.game_title(game) in prompt[:60]), None)
    if game is None:  # A run checks its model before it plays.
        return with_context(1_000_000)(request)
    legal = re.findall(r"\[.*?\]", re.search(r"Valid moves.*", prompt)[0])
    return completion(f"I play {short_move(game, legal, prompt)}")


def tap_a_move(page, game):
    clicks = page.locator("#table form").first.evaluate(
        """form => form.dataset.steps ? JSON.parse(form.dataset.steps) : Object.fromEntries(
            [...form.querySelectorAll("[data-key]")].map(each => [each.value, [each.dataset.key]])
        )"""
    )
    text = f"{page.locator('#table').inner_text()} {page.locator('#log').text_content()}"
    for key in clicks[short_move(game, list(clicks), text)]:
        page.locator(f"#table [data-key={json.dumps(key)}]").tap()


@pytest.mark.timeout(600)
def test_each_is_played_to_its_end_and_can_be_read_once_openspiel_is_gone(
    new_site, endpoint, browser, tmp_path
):
    (extra := tmp_path / "extra").mkdir()
    site = new_site(PYTHONPATH=os.pathsep.join(map(str, [ROOT, ROOT / "games", extra])))
    endpoint.answer, played = as_a_model, {}
    site.run("add-model", "Stand-in", "--base-url", endpoint.url, "--model", "m")
    for game in SHORT_LINES:
        opponent = "Stand-in (hosted model)" if catalog.find(game).seats > 1 else None
        page = start(browser, site, game, opponent, new_page(browser, **PHONE))
        assert my_turn(page)
        tap_a_move(page, game)
        while my_turn(page):
            tap_a_move(page, game)
        assert_accessible(page)
        match = played[game] = site.match(match_id(page))
        assert match["status"] == "finished"
        assert not [move for move in match["moves"] if move["invalid"]]
        assert {move["seat"] for move in match["moves"]} == set(range(catalog.find(game).seats))
        page.context.close()

    model = {"name": "m", "model": "m", "base_url": endpoint.url}
    (profile := tmp_path / "hanabi.yaml").write_text(
        json.dumps({"games": ["Hanabi-v0"], "profiles": [model]})
    )
    assert json.loads(site.run("race", profile, "--yes", "--json").stdout)["status"] == "finished"
    alone = site.run("export", "transcripts", "--run", "1").stdout
    assert re.search("last life was lost|fireworks scored", alone)

    site.web.stop()
    (extra / "sitecustomize.py").write_text(HIDING)
    site.start()

    off = "off, because OpenSpiel is not installed: Go, Hex, Backgammon"
    assert off in site.logs() and off in site.get("/games/").text
    offered = "".join(site.get(path).text for path in ("/games/", "/play/", "/api/v1/games"))
    for game, match in played.items():
        assert game not in offered
        assert "Install arena-games[engines]" in site.get(f"/games/{game}/").text
        replay = site.get(f"/matches/{match['id']}/").text
        assert 'class="display"' in replay and catalog.game_title(game) in replay
        assert site.match(match["id"])["moves"] == match["moves"]
    for path in ("/", "/watch/", "/matches/", "/leaderboard/"):
        assert site.get(path).ok
    assert "Traceback" not in site.logs()
