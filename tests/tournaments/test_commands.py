"""The commands, run as a researcher runs them, against a stand-in endpoint."""

import json
import os
import pty
import random
import re
import signal
import time

import pytest

from tests.harness.endpoint import completion, thoughtful
from tests.harness.lab import DOLLAR_A_CALL, logged
from tests.harness.services import eventually
from tests.harness.site import ROOT


def test_smoke_is_deterministic_and_its_log_answers_the_documented_queries(lab):
    first, second = lab.run("smoke", "--json"), lab.run("smoke", "--json")
    assert first["table"] == second["table"]
    assert [row["turns"] for row in first["table"]] == [10, 10]
    assert re.search(r"logs/arena/\d{4}-\d\d-\d\d/smoke-\d{6}\.duckdb$", first["log"])

    numbers = [seq for (seq,) in logged(first["log"], "SELECT seq FROM events ORDER BY seq")]
    assert numbers == list(range(1, 86))
    docs = (ROOT / "docs" / "tournaments.md").read_text()
    scores, costs, invalid = (logged(first["log"], sql) for sql in re.findall("SELECT .*;", docs))
    assert (dict(scores), costs, invalid) == (
        {r["name"]: r["score"] for r in first["table"]},
        [],
        [],
    )


def test_the_shipped_examples_run_as_they_are(lab):
    assert "Score" in lab.run("race")
    assert "Wins against" in lab.run("rank")
    assert lab.query("SELECT count(*) FROM leaderboard_result") == [(0,)]
    assert "Traceback" not in lab.run("verify")


def test_a_planted_stronger_variant_wins_whatever_the_names_and_order(lab):
    report = lab.run("rank", lab.profile(), "--json")
    assert [each["name"] for each in report["ratings"]] == ["strategy", "bare"]
    assert [each["significant"] for each in report["comparisons"]] == [True]
    assert "unknown" in lab.said

    renamed = lab.profile(lab.variant("a", prompt_variant="strategy"), lab.variant("z"))
    again = lab.run("rank", renamed, "--json")
    assert [{**each, "name": ""} for each in again["ratings"]] == [
        {**each, "name": ""} for each in report["ratings"]
    ]
    lab.run("rank", "--pool", "1", "2", code=1)
    assert "differ" in lab.said

    lab.run("rank", lab.profile(seed=1))
    assert lab.run("rank", "--pool", "1", "3", "--json")["wins"] == [[0, 16], [0, 0]]


def test_larger_games_swap_and_rotate_seats_and_equals_show_no_difference(lab):
    twins = [{"name": name, "bot": "random"} for name in "ab"]
    report = lab.run(
        "rank", lab.profile(*twins, games=["Nim", "ThreePlayerIPD"], rounds=1), "--json"
    )
    assert "no difference shown" in report["verdict"].lower()
    lineups = lab.query(
        "SELECT game, count(DISTINCT lineup), count(DISTINCT seed) "
        "FROM tournaments_fixture GROUP BY 1"
    )
    assert lineups == [("Nim-v0", 2, 1), ("ThreePlayerIPD-v0", 6, 1)]


def at_temperature_0(request):
    """A random player that always answers one prompt in one way."""
    prompt = request["messages"][-1]["content"]
    listed = re.findall(r"\[\d\]", prompt.rpartition("Valid moves")[2]) or ["ready"]
    return completion(random.Random(request["model"] + prompt).choice(listed))


def test_identical_units_count_once_and_seeded_openings_vary_them(lab):
    lab.endpoint.answer = at_temperature_0
    twins = [lab.variant(name, model=name) for name in "ab"]
    terms = {"games": "TicTacToe", "rounds": 10}

    report = lab.run("rank", lab.profile(*twins, openings=False, **terms), "--json")
    assert (report["comparisons"][0]["units"], report["repeated_units"]) == (1, 9)
    assert "no difference shown" in report["verdict"]
    assert "9 of the 10 units were identical" in report["verdict"]
    assert all(row["low"] < row["rating"] < row["high"] for row in report["ratings"])

    lab.endpoint.requests.clear()
    report = lab.run("rank", lab.profile(*twins, **terms), "--json")
    assert report["comparisons"][0]["units"] >= 8
    assert "seeded openings" in report["verdict"]
    assert sum(row["turns"] for row in report["table"]) == len(lab.turns())
    openings = lab.query(
        "SELECT count(DISTINCT action) FROM matches_move JOIN tournaments_fixture USING (match_id) "
        "WHERE by_stand_in GROUP BY unit, number"
    )
    assert openings == [(1,)] * 20
    assert " 0 differ" in lab.run("verify")

    lab.run("rank", "trial.yaml")
    pooled = lab.run("rank", "--pool", "2", "3", "--json")
    assert pooled["wins"] == report["wins"]


def test_early_stopping_plays_fewer_rounds(lab):
    report = lab.run("rank", lab.profile(rounds=30, turns=1, early_stopping=True), "--json")
    assert (report["stopped_early"], report["status"]) == (True, "finished")
    assert report["table"][0]["matches"] < 60


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_to_the_same_table_and_pays_for_no_turn_twice(lab, how):
    whole = lab.run("rank", lab.profile(concurrency=2), "--json")
    calls = len(lab.endpoint.requests)
    lab.endpoint.requests.clear()
    lab.endpoint.answer = lambda request: time.sleep(0.05) or lab.answer(request)
    process = lab.start("rank", "trial.yaml", "--json")
    eventually(lambda: len(lab.endpoint.requests) > 15, 60)
    process.send_signal(how)
    out, _ = process.communicate()
    if how == signal.SIGINT:
        assert process.returncode == 130
        assert logged(json.loads(out)["log"], "SELECT arg_max(kind, seq) FROM events") == [("end",)]

    resumed = lab.run("rank", "--resume", "2", "--json")

    assert (resumed["table"], resumed["ratings"]) == (whole["table"], whole["ratings"])
    in_flight = 2 if how == signal.SIGKILL else 0
    assert calls <= len(lab.endpoint.requests) <= calls + in_flight
    assert logged(resumed["log"], "SELECT count(*) FROM events WHERE kind = 'turn'") == [(48,)]


def test_the_cap_holds_under_concurrency_and_a_raised_one_lets_the_run_finish(lab):
    lab.endpoint.answer = lambda request: time.sleep(0.1) or lab.answer(request)
    variants = [lab.variant(name, **DOLLAR_A_CALL) for name in "ab"]
    report = lab.run(
        "rank", lab.profile(*variants, budget_usd=20.5, concurrency=16), "--json", code=1
    )
    assert (len(lab.endpoint.requests), report["cost"]) == (20, 20)
    assert "Estimated cost: a $24.0000, b $24.0000" in lab.said
    assert "budget" in report["problems"][0]

    assert lab.run("rank", "--resume", "1", "--budget-usd", "56", "--json")["cost"] == 56


def test_a_providers_failure_is_reported_and_never_scored(lab):
    def flaky(request):
        advised = len(request["messages"][0]["content"]) > 300
        has_begun = lab.query("SELECT id FROM matches_match")
        return (403, "No more") if advised and has_begun else lab.answer(request)

    lab.endpoint.answer = flaky
    report = lab.run("rank", lab.profile(), "--json", code=1)
    assert report["wins"] == [[0, 0], [0, 0]]
    assert report["problems"] == ["strategy: HTTP 403: No more"]

    lab.endpoint.answer = lab.answer
    assert lab.run("rank", "--resume", "1", "--json")["wins"] == [[0, 8], [0, 0]]


def test_nothing_is_played_after_a_failed_trial_call_or_a_no(lab):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    _, said = lab.start("race", lab.profile(), stdin=terminal).communicate()
    os.close(keyboard), os.close(terminal)
    assert "Go on?" in said
    assert (len(lab.endpoint.requests), lab.turns()) == (8, [])

    lab.endpoint.answer = lambda _: (404, "No such model")
    lab.run("race", "trial.yaml", code=1)
    assert "No such model" in lab.said
    assert lab.query("SELECT count(*) FROM tournaments_run") == [(0,)]


def test_evaluate_scores_each_game_and_overall_and_keeps_the_key_out(lab):
    lab.endpoint.answer = lambda r: thoughtful(r) if "Tic Tac" in str(r) else completion("Hm.")
    lab.env["KEY"] = "sk-never-stored"
    options = ("--model", "m", "--base-url", lab.endpoint.url, "--api-key-env", "KEY", "--json")
    report = lab.run("evaluate", "--suite", "arena-eval-2", "--size", "2", *options)

    *games, overall = report["scores"]
    assert ([game["matches"] for game in games], overall["matches"]) == ([4] * 8, 32)
    assert all(row["low"] <= row["score"] < row["high"] for row in report["scores"])
    assert 0.5 < report["error_rate"] < 1
    assert lab.endpoint.requests[-1]["headers"]["authorization"] == "Bearer sk-never-stored"
    assert not [path for path in lab.folder.rglob("*.*") if b"sk-never" in path.read_bytes()]
