"""A run is rows, which the site's own workers play for whoever starts it."""

import json
import time
from datetime import timedelta

import psycopg
import pytest
from django.contrib.auth.models import User
from django.utils import timezone

import arena_play
from agents import house
from agents.models import Endpoint, Kind, Player
from tests.harness.clients import Model
from tests.harness.endpoint import completion
from tests.harness.lab import DOLLAR_A_CALL, USAGE
from tests.harness.policies import first_listed
from tests.harness.services import eventually
from tournaments import actions, owned_runs, presets
from tournaments.config import suites
from tournaments.definitions import RunRefusedError
from tournaments.models import Run, Worker
from tournaments.playing import admission, hosts

EVALUATE = """
from django.contrib.auth.models import User
from tournaments import owned_runs, presets
from tournaments.config import suites
owner = User.objects.create_user("{name}")
Player.objects.filter(name="{name}").update(owner=owner)
changes = {{"games": ["KuhnPoker", "Nim"], "size": 2}}
model = Player.objects.get(name="{name}")
definition = presets.evaluation(suites.find("quick"), model, concurrency=4, changes=changes)
print(owned_runs.start(owner, definition).pk)
"""


def first_move(asked):
    return completion(first_listed(asked["messages"][-1]["content"]), usage=USAGE)


def test_workers_go_on_without_the_terminal_and_each_other_and_keep_the_cap(new_site, lab):
    site = new_site("production", workers=2)
    lab.env |= {name: site.env[name] for name in ("DATABASE_URL", "REDIS_URL", "ARENA_DATA_DIR")}
    lab.endpoint.answer = lambda asked: time.sleep(0.2) or first_move(asked)
    rivals = lab.variant("a", **DOLLAR_A_CALL), {"name": "b", "bot": "random"}
    profile = lab.profile(*rivals, games="TicTacToe", rounds=30, budget_usd=100.5, concurrency=16)

    def query(sql):
        with psycopg.connect(site.env["DATABASE_URL"]) as database:
            return database.execute(sql).fetchall()

    command = lab.start("rank", profile)
    eventually(lambda: len(lab.turns()) > 10, 90)
    command.kill()
    assert "The workers play it" in command.communicate()[1]
    eventually(lambda: len(lab.turns()) > 30, 60)
    site.workers[0].stop()
    site.web.stop()
    eventually(
        lambda: query("SELECT status, due_at FROM tournaments_run") == [("incomplete", None)], 90
    )
    assert len(lab.endpoint.requests) <= query("SELECT cost FROM tournaments_run")[0][0] == 100

    report = lab.run("rank", "--resume", "1", "--budget-usd", "1000", "--json")
    assert report["progress"] == {"scheduled": 60, "finished": 60, "unfinished": 0}
    assert query("SELECT count(*) FROM matches_match") == [(60,)]
    ((moves,),) = query("SELECT count(*) FROM matches_move WHERE number > 0")
    assert query("SELECT count(*) FROM tournaments_event WHERE kind = 'turn'") == [(moves,)]
    assert query("SELECT count(*) - max(seq) FROM tournaments_event") == [(0,)]
    assert len(lab.turns()) - report["table"][0]["turns"] - report["table"][1]["turns"] <= 16


def test_a_remote_model_is_evaluated_through_the_queue_on_deals_that_it_meets_once(new_site):
    site = new_site()
    model = Model(site)
    run = site.run("shell", "-v0", "-c", EVALUATE.format(name=model.name)).stdout.strip()
    games, who = ["KuhnPoker", "Nim"], {"model_name": model.name, "model_token": model.token}

    results = arena_play.play(first_listed, games, 8, server=site.url, progress=False, **who)

    assert {result.outcome for result in results} <= {"win", "draw", "loss"}
    eventually(lambda: site.run("report", run, "--no-review", check=False).returncode == 0, 60)
    report = json.loads(site.run("report", run, "--format", "json", "--no-review").stdout)
    assert report["progress"]["finished"] == 8 and report["score"]["unit"] == "elo"
    dealt = {(each["game"], each["seed"]) for each in report["manifest"]["fixtures"]}
    assert sorted(game for game, _ in dealt) == ["KuhnPoker-v0"] * 4 + ["Nim-v0"] * 2
    assert site.get("/api/v1/matches").json()["items"] == []
    assert site.standings("Nim-v0") == {}


@pytest.fixture
def owner(db, monkeypatch):
    monkeypatch.setattr("arena_lib.broker.send", lambda *_: None)
    return User.objects.create_user("ada")


def hosted(name, owner, key=""):
    model = house.add_model(name, "https://example.org/v1", "m", key)
    Player.objects.filter(pk=model.pk).update(owner=owner)
    return Player.objects.get(pk=model.pk)


def evaluation(model, suite="quick", **changes):
    changes = {"games": ["Nim"], "size": 1} | changes
    return presets.evaluation(suites.find(suite), model, concurrency=4096, changes=changes)


def test_the_workers_room_is_split_between_owners_and_then_between_their_runs(owner):
    admin = User.objects.create_user("root", is_staff=True)
    for number in range(2):
        Worker.objects.create(pk=number, machine="here", seen_at=timezone.now())
    Worker.objects.create(pk=9, machine="here", seen_at=timezone.now() - timedelta(minutes=1))
    operators = owned_runs.start(admin, evaluation(hosted("house's", None)))
    assert admission.matches_at_once(operators) == 512

    mine = hosted("mine", owner)
    runs = [operators, *(owned_runs.start(owner, evaluation(mine)) for _ in range(2))]
    assert list(map(admission.matches_at_once, runs)) == [256, 64, 64]


def test_a_run_with_no_cap_gets_its_models_daily_budget_and_no_copy_of_its_key(owner):
    run = owned_runs.start(owner, evaluation(hosted("mine", owner, "sk-secret")))
    assert (run.terms.budget_usd, run.terms.deals, run.published) == (2, "auto", False)
    assert Endpoint.objects.count() == 1
    assert not run.contestants.get(name="mine").player.is_operators  # So its address is checked.


def test_what_an_account_may_not_play_is_refused_with_the_reason(owner):
    mine, remote = (
        hosted("mine", owner),
        Player.objects.create(name="far", kind=Kind.REMOTE, owner=owner),
    )
    owned_runs.start(owner, evaluation(remote))
    for definition, why in [
        (evaluation(hosted("theirs", None)), "not one of your models"),
        (evaluation(mine, games=["Nim", "Chess"], size=10_000), "a run may have 20,000"),
        (evaluation(remote, games=["Codenames"]), "several seats in Codenames"),
        (evaluation(remote), r"far is in run \d+"),
    ]:
        with pytest.raises(RunRefusedError, match=why):
            owned_runs.start(owner, definition)
    for _ in range(owned_runs.RUNS_AT_ONCE - 1):
        last = owned_runs.start(owner, evaluation(mine))
    with pytest.raises(RunRefusedError, match="8 runs going"):
        owned_runs.start(owner, evaluation(mine))
    assert Run.objects.count() == 8

    actions.stop(last)
    Player.objects.filter(pk=mine.pk).update(paused_because="It floods its opponents.")
    with pytest.raises(RunRefusedError, match="An admin has paused it"):
        owned_runs.resume(last)


def test_a_run_goes_to_the_workers_only_if_they_can_reach_all_that_it_needs(owner, tmp_path):
    def suits(**contestant):
        settings = presets.ContestantSettings.model_validate({"name": "a", **contestant})
        return hosts.suits_the_workers(actions.create(evaluation(settings)))

    local = {"model": "m", "base_url": "http://localhost:9000/v1"}
    assert not suits(**local)
    hosts.note_worker()
    assert suits(**local)
    assert not suits(**local, api_key_env="KEY") and not suits(agent="mine:play")
    Worker.objects.update(machine="another")
    assert not suits(**local) and suits(model="m", base_url="https://example.org/v1")
