"""A match without a result helps nobody, and no format passes over it."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from tests.harness.endpoint import completion
from tests.harness.lab import is_trial
from tests.tournaments.test_documents import REPORT, rendered
from tournaments.analysis import printing, verdicts
from tournaments.analysis.verdicts import Duel

PROGRESS = {"scheduled": 24, "finished": 18, "unfinished": 6}


def always_bets(asked):
    listed = re.findall(r"\[\w+\]", asked["messages"][-1]["content"].rpartition("Valid moves")[2])
    return completion(next((move for move in listed if move in ("[bet]", "[call]")), "ready"))


def test_an_endpoint_that_fails_only_when_it_is_losing_gains_nothing(lab):
    def fails_when_losing(asked):
        cards = re.findall(r"Your card is: '(\w)'", asked["messages"][-1]["content"])
        is_losing = cards[2:3] == ["J"] and not is_trial(asked)
        return (503, "Busy", {"retry-after": "999"}) if is_losing else always_bets(asked)

    model = ["--model", "m", "--base-url", lab.endpoint.url, "--games", "KuhnPoker"]
    flags = ["evaluate", *model, "--suite", "arena-eval-2", "--size", "8", "--seed", "1", "--json"]
    lab.endpoint.answer = always_bets
    honest = lab.run(*flags)["score"]
    lab.endpoint.answer = fails_when_losing
    report = lab.run(*flags, code=1)

    score, unfinished = report["score"], report["progress"]["unfinished"]
    assert score["value"] <= honest["value"] <= score["at_most"] <= score["high"]
    assert score["at_most"] - score["value"] == unfinished / 16 > 0
    failures = lab.query("SELECT count(*) FROM tournaments_event WHERE kind = 'failure'")
    assert failures == [(2 * unfinished,)]
    table = list(csv.DictReader(io.StringIO(lab.run("report", "2", "--format", "csv", code=1))))
    own = next(row for row in table if row["name"] == "m")
    assert (float(own["score"]), own["unfinished"]) == (score["value"], str(unfinished))
    assert lab.run("export", "results", "--run", "2", code=1)

    lab.endpoint.answer = always_bets
    assert lab.run("evaluate", "--resume", "2", "--json")["score"] == honest


def test_a_game_that_fails_gives_no_second_chance_and_leaves_the_run_incomplete(lab):
    (lab.folder / "mine.py").write_text(
        "class Escapes:\n"
        "    def act(self, turn): return '[trap]' if turn.match_id == 3 else '[win]'\n"
    )
    variants = [{"name": name, "agent": "mine:Escapes"} for name in "ab"]
    profile = lab.profile(*variants, games="Trouble-v0", concurrency=1)
    process = lab.start("rank", profile, "--json")  # It logs the game's traceback.
    report = json.loads(process.communicate()[0])

    assert process.returncode == 1
    assert report["progress"] == {"scheduled": 4, "finished": 3, "unfinished": 1}
    assert [(row["name"], row["score"]) for row in report["table"]] == [("b", 0.5), ("a", -0.5)]
    assert lab.query("SELECT count(*) FROM matches_match") == [(4,)]
    assert lab.run("rank", "--pool", "1", "--json", code=1)["status"] == "incomplete"


def test_a_run_that_was_stored_as_finished_with_void_matches_is_corrected_and_resumes(lab):
    variants = [{"name": name, "bot": name} for name in ("random", "reference")]
    whole = lab.run("rank", lab.profile(*variants, games="Nim"), "--json")
    lab.query("UPDATE matches_match SET status = 'void' WHERE id = 1")

    assert "incomplete: 3 of 4 matches" in lab.run("report", "1", "--no-review", code=1)
    assert lab.run("rank", "--resume", "1", "--json")["table"] == whole["table"]


def test_a_verdict_and_the_intervals_hold_however_the_unfinished_matches_would_end():
    def analysed(undecided, score):
        duels = [Duel(f"won {unit}", "a", "b", 1) for unit in range(7)]
        duels += [Duel(f"open {unit}", "a", "b", score, False) for unit in range(undecided)]
        return verdicts.analyse(duels, ["a", "b"], 200, 0)

    assert analysed(0, 0)["verdict"].startswith("a is better than b")
    assert not analysed(7, 0)["comparisons"][0]["significant"]
    forfeited = analysed(7, 1)
    assert not forfeited["comparisons"][0]["significant"]
    assert "are forfeited: a is better than b" in forfeited["verdict"]
    assert forfeited["ratings"][0]["low"] < 0 < forfeited["ratings"][0]["rating"]


@pytest.mark.parametrize("breakdown", [REPORT["breakdown"], []], ids=["some results", "none"])
def test_every_format_says_that_a_run_is_incomplete(breakdown):
    report = {key: REPORT[key] for key in ("run", "label", "cost")}
    report |= {"status": "incomplete", "progress": PROGRESS, "breakdown": breakdown}
    figure = " ".join(ElementTree.fromstring(rendered("svg", report)).itertext())
    latex = re.sub(r"(?m)^%.*", "", rendered("latex", report))

    for text in (rendered("md", report), latex, figure, printing.report_text(report)):
        assert "This run is incomplete: 18 of 24 matches have a result." in text
    rows = csv.DictReader(io.StringIO(rendered("csv", report)))
    assert {row["status"] for row in rows} == {"incomplete"}
    assert not [form for form in ("md", "latex", "csv", "svg") if "incomplete" in rendered(form)]
