"""Evaluations on the suites that grow, from the command line."""

import json

import pytest

import arena_games
from tests.harness.endpoint import completion
from tests.harness.lab import USAGE
from tests.harness.policies import first_listed
from tournaments.analysis import printing

AGENT = """
class First:
    def act(self, turn):
        return turn.legal_moves[0] if turn.legal_moves else "Hello."
"""
SHARED = ("score", "regret", "legal_replies", "losses", "play")


def first(turns):
    return [turn.legal_moves[0] if turn.legal_moves else "Hello." for turn in turns]


@pytest.mark.parametrize(
    ("suite", "games"),
    [
        ("arena-eval-3", ["TicTacToe", "LiarsDice", "SimpleNegotiation", "Countdown"]),
        ("positions", ["Nim", "LiarsDice", "LightsOut"]),
    ],
)
def test_the_site_and_the_library_give_the_same_results(lab, suite, games):
    (lab.folder / "mine.py").write_text(AGENT)
    flags = ("--suite", suite, "--games", *games, "--size", "3", "--seed", "5", "--json")

    on_site = lab.run("evaluate", "--agent", "mine:First", *flags)
    local = arena_games.evaluate(first, suite, games=games, size=3, seed=5)

    assert {key: on_site[key] for key in SHARED} == {key: local[key] for key in SHARED}
    assert 0 < on_site["regret"]["low"] < on_site["regret"]["value"] < on_site["regret"]["high"]
    worst = on_site["worst_blunders"][0]
    ((moves,),) = lab.query(
        f"SELECT moves FROM matches_review WHERE match_id = {worst['match_id']}"
    )
    (verdict,) = (each for each in json.loads(moves) if each["move"] == worst["move"])
    assert (verdict["lost"] / 2, verdict["best"]) == (worst["regret"], worst["best"])


def test_unseen_scores_the_invented_games_and_shows_the_known_ones_beside_them(lab):
    (lab.folder / "mine.py").write_text(AGENT)
    games = ["Invented-v0", "Nim"]
    flags = ("evaluate", "--agent", "mine:First", "--suite", "unseen", "--games", *games)

    on_site = lab.run(*flags, "--size", "1", "--seed", "5", "--json")
    local = arena_games.evaluate(first, "unseen", games=games, size=1, seed=5)
    again = lab.run("evaluate", "--agent", "mine:First", "--deals-of", "1", "--json")
    compared = lab.run("compare", "1", "2", "--json")

    shared = (*SHARED, "known_games", "game_ratings")
    assert {key: on_site[key] for key in shared} == {key: local[key] for key in shared}
    invented, nim = on_site["game_ratings"]
    assert ("known" in invented, nim["known"]) == (False, True)
    assert on_site["score"]["value"] == invented["value"]
    assert on_site["levels"]["reference"] == invented["reference"] != nim["reference"]
    assert again["known_games"] | {"game": "Nim-v0", "known": True} == nim
    assert (compared["deals"], len(compared["games"])) == ([1, 1], 2)
    printed = printing.report_text(on_site)
    assert "Nim (known)" in printed and "Known games: rated " in printed


def test_a_position_takes_one_call_and_two_prompts_can_be_compared_on_the_same_ones(lab):
    model = ("evaluate", "--model", "m", "--base-url", lab.endpoint.url, "--json")
    lab.endpoint.answer = lambda asked: completion(first_listed(asked["messages"][-1]["content"]))
    played = lab.run(*model, "--suite", "positions", "--games", "TicTacToe", "--size", "24")
    assert "24 positions, about 24 calls." in lab.said
    assert lab.query("SELECT count(*) FROM agents_call WHERE match_id IS NOT NULL") == [(24,)]

    lab.endpoint.answer = lambda _: completion("Hm.")
    silent = lab.run(*model, "--deals-of", "1")
    compared = lab.run("compare", "1", "2", "--json")

    assert (silent["score"]["value"], silent["legal_replies"]) == (0, 0)
    assert played["breakdown"][0]["high"] == played["score"]["high"]
    assert silent["regret"]["value"] > played["regret"]["value"] > 0
    assert compared["shared_deals"] == 24 and compared["differs"]
    assert compared["difference"]["value"] == pytest.approx(played["score"]["value"])
    assert "48 verified" in lab.run("verify")


def test_a_cap_buys_as_many_whole_deals_as_it_can_and_the_run_is_finished(lab):
    lab.endpoint.answer = lambda asked: completion(
        first_listed(asked["messages"][-1]["content"]), usage=USAGE
    )
    prices = ("--input-price", "0", "--output-price", "10000", "--max-tokens", "100")
    model = ("evaluate", "--model", "m", "--base-url", lab.endpoint.url, *prices, "--json")

    report = lab.run(*model, "--games", "Nim", "TicTacToe", "PigDice", "--budget-usd", "60")
    again = lab.run("evaluate", "--resume", "1", "--budget-usd", "600", "--json")

    assert (report["status"], report["progress"]["unfinished"]) == ("finished", 0)
    assert 40 < report["cost"] <= 60
    assert [row["game"] for row in report["game_ratings"]] == ["Nim-v0", "TicTacToe-v0"]
    assert "leaves out Pig Dice" in report["score"]["meaning"]
    assert report["notes"] == [
        f"Its cap bought {report['progress']['finished'] // 2} of the suite's 48 deals."
    ]
    assert again["cost"] == report["cost"]  # Its seed has been shown, so it plays no further deal.


def test_a_player_that_loses_to_the_random_bot_gets_a_bound_in_every_format(lab):
    (lab.folder / "mine.py").write_text("def silent(prompt): return ''")
    games = ("--games", "Nim", "Countdown", "--size", "4")

    report = lab.run("evaluate", "--agent", "mine:silent", *games, "--json")

    score = report["score"]
    assert (score["value"], score["low"], report["regret"]) == (-400, None, None)
    assert report["losses"] == {"by_format": 12, "by_play": 0}
    for form in ("md", "latex"):
        assert "Score: at most " in lab.run("report", "1", "--format", form)
    assert "Strongest level" in lab.run("report", "1", "--format", "svg")
