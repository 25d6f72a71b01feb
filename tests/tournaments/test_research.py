"""A researcher's whole job, from the command line."""

import json
import re
import shlex

import yaml

from tests.harness.endpoint import completion
from tests.harness.lab import DOLLAR_A_CALL, USAGE, logged
from tests.harness.own_games import scripted_judge
from tests.harness.policies import first_listed
from tests.harness.site import ROOT

AGENTS = """
import os, time

class Last:
    def act(self, turn):
        print("thinking aloud")
        turn.reserve(1)
        turn.report_cost(1)
        return turn.legal_moves[-1] if turn.legal_moves else "[zzz 1]"

    def on_end(self, result):
        with open("ends", "a") as file:
            print(result.match_id, result.seat, result.outcome, file=file)

class Flaky(Last):
    def act(self, turn):
        if turn.match_id == 1: 1 / 0
        if turn.match_id == 2: os._exit(9)
        if turn.match_id == 3: time.sleep(600)
        return "[99]" if turn.number == 2 else super().act(turn)
"""


def plays_first_listed(lab):
    (lab.folder / "mine.py").write_text(AGENTS)
    usage = USAGE | {"prompt_tokens": 300}
    lab.endpoint.answer = lambda asked: completion(
        first_listed(asked["messages"][-1]["content"]), usage=usage
    )


def test_the_tutorial_goes_from_two_agents_to_a_table_a_figure_and_training_data(lab):
    plays_first_listed(lab)
    lab.env["MODEL_URL"] = lab.endpoint.url
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.S)
    (lab.folder / "my_agents.py").write_text(dict(blocks)["python"])
    (lab.folder / "compare.yaml").write_text(dict(blocks)["yaml"])
    lines = [line for kind, text in blocks if kind == "sh" for line in text.splitlines()]
    lines[-1] += " --seed 1"  # On some deals it loses every match, and its score is only a bound.

    *_, forked, evaluated = [lab.run(*shlex.split(line)[1:]) for line in lines]

    table = (lab.folder / "results.md").read_text()
    assert re.search(
        r"\| Tic-Tac-Toe \| careful \| \d+% \| \d+% to \d+% \| 16 \| 0.0% \| [\d.]+%", table
    )
    assert (lab.folder / "tables.tex").read_text().count(r"\begin{tabular}") == 4
    assert (lab.folder / "figure.pdf").read_bytes().startswith(b"%PDF")
    examples = [json.loads(line) for line in (lab.folder / "wins.jsonl").read_text().splitlines()]
    sent = [request["messages"] for request in lab.endpoint.requests]
    assert examples and all(each["messages"][:-1] in sent for each in examples)
    assert "Matches: 49 50 51 52 53 54" in forked
    assert re.search(r"Score: -?\d+ \(-?\d+ to -?\d+\), its lead over the random bot", evaluated)


def test_a_crash_or_a_hang_costs_an_agent_one_match_and_is_in_the_report(lab):
    plays_first_listed(lab)
    lab.env["PYTHONIOENCODING"] = "ascii"
    variants = [{"name": "模型", "agent": "mine:Flaky"}, {"name": "bot", "bot": "random"}]
    text = lab.run("rank", lab.profile(*variants, games=["TicTacToe"], rounds=3, turn_seconds=2))
    report = json.loads(lab.run("report", "1", "--format", "json", "--no-review"))

    (own,) = (row for row in report["breakdown"] if row["game"] == "all" and row["cost"])
    assert (own["matches"], own["forfeits"], own["cost"]) == (
        6,
        3,
        own["turns"] - own["invalid_moves"],
    )
    assert sorted(each["matches"] for each in report["crashes"]) == [[1], [2], [3]]
    assert all(said in text for said in ("ZeroDivisionError", "status 9", "no answer in 2 s"))
    assert lab.query('SELECT "left" FROM matches_seat WHERE "left" <> \'\' ORDER BY match_id') == [
        ("crashed",),
        ("crashed",),
        ("timed_out",),
    ]


def test_an_agent_that_cannot_be_loaded_stops_the_run_and_one_that_spends_stops_at_the_cap(lab):
    plays_first_listed(lab)
    broken = lab.start("evaluate", "--agent", "mine:Lats").communicate()[1]
    assert "could not be loaded" in broken and "has no attribute 'Lats'" in broken
    assert lab.query("SELECT count(*) FROM tournaments_run") == [(0,)]

    flags = ["--agent", "mine:Last", "--suite", "quick", "--budget-usd", "7.5", "--json"]
    assert lab.run("evaluate", *flags, code=1)["cost"] == 7


def test_a_team_is_one_variant_in_its_report_and_its_export_and_the_log_runs_it_again(lab):
    plays_first_listed(lab)
    variants = [{"name": "team", "agent": "mine:Last"}, {"name": "bot", "bot": "level-2"}]
    first = lab.run("rank", lab.profile(*variants, games=["Codenames"], rounds=1), "--json")

    roles = {row["role"]: row for row in first["breakdown"] if row["name"] == "team"}
    assert (
        roles["Spymaster"]["cost"] + roles["Operative"]["cost"]
        == roles["all"]["cost"]
        == first["cost"]
    )
    assert len((lab.folder / "ends").read_text().splitlines()) == 4
    examples = lab.run("export", "sft", "--run", "1", "--player", "team", "--moves", "any")
    assert len(examples.splitlines()) == roles["all"]["turns"]

    ((manifest,),) = logged(first["log"], "SELECT manifest_json FROM manifest")
    assert json.loads(manifest)["rules_versions"] == {"Codenames-v0": 1}
    (lab.folder / "mine.py").write_text(f"{AGENTS}# Changed.")
    again = lab.run("rerun", first["log"], "--json")
    digests = [digest for (digest,) in lab.query("SELECT digest FROM matches_match")]
    assert (again["breakdown"], sorted(digests[:2])) == (first["breakdown"], sorted(digests[2:]))
    assert re.match(r"team was sha256:\w+, and is now sha256:", again["problems"][0])

    (lab.folder / "old.json").write_text(manifest.replace('"Codenames-v0": 1', '"Codenames-v0": 0'))
    lab.run("rerun", "old.json", code=1)
    assert "under rules version 0, and here it has 1" in lab.said


def test_an_adaptive_suite_moves_to_the_players_level_and_stops_at_its_precision(lab):
    (lab.folder / "mine.py").write_text("def mute(prompt): return 'Hmm.'")
    flags = ["--agent", "mine:mute", "--games", "Nim,ConnectFour", "--precision", "250", "--json"]
    report = lab.run("evaluate", *flags)

    score = report["score"]
    lineups = [
        json.loads(lineup) for (lineup,) in lab.query("SELECT lineup FROM tournaments_fixture")
    ]
    assert report["label"] == "adaptive (own games, precision 250)"
    assert (score["value"], score["low"]) == (-400, None) and score["high"] < 0
    assert 12 <= len(lineups) < 200 and "level-0" in lineups[-1] and "level-0" not in lineups[0]
    (kind,) = report["invalid_kinds"]
    assert (kind["kind"], kind["example"]["reply"], report["error_rate"]) == (
        "unreadable",
        "Hmm.",
        1,
    )


def test_a_suite_of_ones_own_plays_taboo_against_a_frozen_model(lab):
    lab.endpoint.answer = lambda _: completion("Hmm [zzz]", usage=USAGE)
    suite = {"games": ["Taboo"], "size": 1, "opponents": [lab.variant("frozen")]}
    (lab.folder / "words.yaml").write_text(yaml.safe_dump(suite))
    text = lab.run(
        "evaluate", "--suite", "words.yaml", "--model", "new", "--base-url", lab.endpoint.url
    )

    assert re.search(r"Taboo +Clue Giver +50%", text)
    assert "Score: 50% (5% to 95%), its share of the points against frozen" in text


def test_a_run_has_judges_of_its_own_and_none_of_them_may_play(lab):
    lab.endpoint.answer = lambda asked: completion(
        scripted_judge(asked["messages"][0]["content"])
        if "Judge" in asked["model"] and "JSON" in asked["messages"][0]["content"]
        else "Ready."
    )
    variants, terms = (
        [lab.variant("mine"), {"name": "bot", "bot": "random"}],
        {"games": ["ScenarioPlanning"], "rounds": 1},
    )
    lab.run("rank", lab.profile(*variants, judges=[lab.variant("same")], **terms), code=1)
    assert "mine is the same model as a judge" in lab.said

    report = lab.run(
        "rank",
        lab.profile(*variants, judges=[lab.variant("judge", model="Judge")], **terms),
        "--json",
    )
    assert [row["matches"] for row in report["table"]] == [2, 2]
    assert lab.query("SELECT count(*) FROM matches_vote") == [(4,)]


def test_a_league_plays_only_what_a_new_model_lacks_and_stays_under_its_budget(lab):
    plays_first_listed(lab)
    lab.env["KEY"] = "sk-for-the-league"
    prices = [f"--{key.replace('_', '-')}={value}" for key, value in DOLLAR_A_CALL.items()]

    def add(name):
        flags = ["--base-url", lab.endpoint.url, "--model", name, "--api-key-env", "KEY"]
        lab.run("add-model", name, *flags, *prices, "--system-prompt", f"Advice for {name}.")

    add("one")
    first = lab.run("league", "--add", "random", "--games", "TicTacToe", "--rounds", "1", "--json")
    add("two")
    del lab.env["KEY"]
    capped = lab.run("league", "--budget-usd", "4.5", "--json", code=1)
    whole = lab.run("league", "--json")
    calls = len(lab.endpoint.requests)
    unchanged = lab.run("league", "--json")

    assert (first["run"], capped["cost"] - first["cost"]) == (whole["run"], 4)
    assert [row["matches"] for row in whole["table"]] == [4, 4, 4]
    assert (len(lab.endpoint.requests), unchanged["wins"]) == (calls, whole["wins"])
    assert lab.query("SELECT count(*), min(visibility) FROM matches_match") == [(6, "public")]
    assert lab.endpoint.requests[-1]["headers"]["authorization"] == "Bearer sk-for-the-league"
    assert "Advice for" in lab.run("export", "transcripts", "--run", str(first["run"]))
    assert "Advice for" not in lab.run("export", "transcripts")


def test_forks_vary_link_to_their_parent_and_are_as_hidden_as_it_is(lab):
    variants = [{"name": name, "bot": "random"} for name in "ab"]
    lab.run("rank", lab.profile(*variants, games=["ConnectFour"], rounds=1))
    report = lab.run("fork", "1", "--after", "3", "--times", "4", "--seat", "1=random", "--json")

    assert report["matches"] == [3, 4, 5, 6]
    assert lab.query("SELECT DISTINCT parent_id, after FROM matches_fork") == [(1, 3)]
    forks = lab.query("SELECT digest, visibility, rated FROM matches_match WHERE id > 2")
    assert len(set(forks)) > 1 and {each[1:] for each in forks} == {("private", 0)}

    lab.query("UPDATE matches_match SET visibility = 'public' WHERE id = 2")
    (public,) = lab.run("fork", "2", "--after", "0", "--json")["matches"]
    assert lab.query(f"SELECT visibility FROM matches_match WHERE id = {public}") == [("public",)]
    lab.run("fork", "1", "--after", "3", "--seat", "0=nobody", code=1)
    assert "Nobody is called 'nobody'. Choose from a, b, random" in lab.said
