"""Runs through the API: what a key may start, read and change."""

import html
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.contrib.auth.models import User

import arena_play
from agents import api_keys, house, team_keys
from agents.models import Player
from tests.harness.endpoint import completion
from tests.harness.policies import first_listed
from tests.harness.researcher import Researcher, token_on
from tests.harness.services import eventually
from tests.harness.site import ROOT
from tournaments import owned_runs
from tournaments.models import Run

EVALUATE = {"kind": "evaluate", "player": "mine", "suite": "quick", "games": ["Nim"], "size": 1}
RANK = {"kind": "rank", "players": ["mine", "random"], "games": ["Nim"], "rounds": 1}


class Program:
    """Calls the API in this process with one account's key."""

    def __init__(self, client, name, **account):
        self.client, self.user = client, User.objects.create_user(name, **account)
        self.headers = {"Authorization": f"Bearer {api_keys.make(self.user)}"}

    def get(self, path=""):
        return self.client.get(f"/api/v1/runs{path}", headers=self.headers)

    def post(self, path="", body="", **headers):
        headers |= self.headers
        return self.client.post(f"/api/v1/runs{path}", body, "application/json", headers=headers)


@pytest.fixture
def ada(db, client, monkeypatch):
    monkeypatch.setattr("arena_lib.broker.send", lambda *_: None)
    program = Program(client, "ada")
    house.sync_bots()
    house.add_model("the house's", "https://example.org/v1", "m", "")
    mine = house.add_model("mine", "https://example.org/v1", "m", "sk-secret")
    Player.objects.filter(pk=mine.pk).update(owner=program.user)
    return program


REFUSED = [
    *(
        (start | {key: "x"}, f"The key '{key}' is unknown")
        for start in (EVALUATE, RANK)
        for key in ("agent", "python", "base_url", "api_key_env", "template", "profiles", "seed")
    ),
    (EVALUATE | {"suite": "tournaments/config/examples/rank.yaml"}, "is unknown. Choose from"),
    (EVALUATE | {"suite": ""}, "The suite '' is unknown"),
    (EVALUATE | {"player": {"agent": "os:system"}}, "player: Input should be a valid string"),
    (EVALUATE | {"player": "the house's"}, "is not one of your models"),
    (EVALUATE | {"player": "mien"}, "Did you mean mine?"),
    (EVALUATE | {"player": "a\0"}, "NUL"),
    (EVALUATE | {"player": "\ud800"}, "player: "),
    (EVALUATE | {"games": ["Taboo"]}, "Taboo-v0 lacks the bots that the suite quick plays"),
    (EVALUATE | {"games": [7]}, "games: Input should be a valid string"),
    (EVALUATE | {"size": True}, "size: "),
    (EVALUATE | {"budget_usd": float("nan")}, "budget_usd: "),
    (EVALUATE | {"concurrency": 5000}, "concurrency: "),
    (EVALUATE | {"deals_of": 99}, "There is no run 99"),
    (EVALUATE | {"kind": "final"}, "kind: it must be evaluate or rank"),
    (RANK | {"players": ["mine"]}, "at least 2"),
    (RANK | {"players": ["random", "House Random Bot"]}, "among the players twice"),
    (RANK | {"games": ["Nim", "Chess"], "rounds": 10_000}, "a run may have 20,000"),
    (RANK | {"games": ["Nimm"]}, "games: unknown game 'Nimm'. Did you mean Nim-v0?"),
    ([], "body: "),
    ("", "body: "),
]


def test_a_bad_body_is_refused_with_its_cause_and_starts_nothing(ada):
    for body, said in REFUSED:
        answer = ada.post("", body)
        assert (answer.status_code, said in answer.json()["detail"]) == (422, True), answer.text
    assert ada.post("", "{").status_code == 400
    assert not Run.objects.exists()


def test_only_an_accounts_key_starts_a_run(ada, client):
    client.force_login(ada.user)
    for token, said in [("", "Send an API key"), (team_keys.new(), "That is a team's key")]:
        ada.headers = {"Authorization": f"Bearer {token}"}
        answer = ada.post("", EVALUATE)
        assert (answer.status_code, answer["WWW-Authenticate"]) == (401, "Bearer")
        assert said in answer.json()["detail"]
    assert not Run.objects.exists()


def test_a_ranking_takes_bots_a_cap_and_a_concurrency_and_an_admin_the_houses_models(ada, client):
    players = ["MINE", "level-2", "House Reference Bot"]
    made = ada.post("", RANK | {"players": players, "budget_usd": 3, "concurrency": 7})
    run = Run.objects.get()
    assert made["Location"].endswith(f"/api/v1/runs/{run.pk}")
    assert made.json()["url"] == f"http://testserver/tournaments/{run.pk}/"
    assert run.terms.names == ["mine", "level-2 bot", "reference bot"]
    assert (run.terms.budget_usd, run.terms.concurrency) == (3, 7)
    assert made.json()["progress"] == {"scheduled": 6, "finished": 0}
    assert str(run.terms.seed) not in made.text and "sk-secret" not in made.text

    admin = Program(client, "root", is_staff=True)
    assert admin.post("", EVALUATE | {"player": "the house's"}).status_code == 201
    assert admin.post("", EVALUATE).status_code == 422


def test_an_idempotency_key_is_one_accounts_and_for_one_body(ada, client, monkeypatch):
    once, bots = {"Idempotency-Key": "nightly"}, RANK | {"players": ["random", "reference"]}
    first = ada.post("", bots, **once).json()["id"]
    monkeypatch.setattr(owned_runs, "RUNS_AT_ONCE", 1)
    again = ada.post("", dict(reversed(bots.items())), **once)
    assert (again.status_code, again.json()["id"]) == (201, first)
    other = ada.post("", bots | {"rounds": 2}, **once)
    assert other.status_code == 422 and "with another body" in other.text
    assert ada.post("", bots, **{"Idempotency-Key": "k" * 256}).status_code == 422
    assert Program(client, "bob").post("", bots, **once).json()["id"] != first
    assert Run.objects.count() == 2


def test_a_run_that_reached_its_cap_is_not_resumed_under_the_same_one(ada):
    at = f"/{ada.post('', EVALUATE | {'budget_usd': 2}).json()['id']}"
    ada.post(f"{at}/stop")
    Run.objects.update(problems={"budget": "The budget cannot cover another call."})
    refused = ada.post(f"{at}/resume", {"budget_usd": 2})
    assert refused.status_code == 409 and "Give it a cap above $2.0000" in refused.text
    assert ada.post(f"{at}/resume", {"budget_usd": 3}).json()["status"] == "running"


def test_a_run_says_when_an_admin_stopped_it(ada, client):
    at, admin = f"/{ada.post('', EVALUATE).json()['id']}", Program(client, "root")
    User.objects.filter(username="root").update(is_staff=True)
    assert admin.post(f"{at}/stop").json()["status"] == "incomplete"
    assert Run.objects.get().problems == {"stop": "An admin stopped it."}


def test_only_its_owner_stops_resumes_and_publishes_a_run(ada, client):
    at, bob = f"/{ada.post('', EVALUATE).json()['id']}", Program(client, "bob")
    reading, changes = ("", "/matches", "/events"), ("/stop", "/resume", "/publish")
    assert {bob.get(at + part).status_code for part in reading} == {404}

    assert ada.post(f"{at}/resume").json()["status"] == "running"
    assert ada.post(f"{at}/resume", {"budget_usd": 9}).status_code == 409
    assert ada.post(f"{at}/stop").json()["status"] == "incomplete"
    assert ada.post(f"{at}/resume", {"agent": "a:b"}).status_code == 422
    resumed = ada.post(f"{at}/resume", {"budget_usd": 9}).json()
    assert (resumed["status"], resumed["budget_usd"]) == ("running", 9)

    Run.objects.update(problems={"mine": "example.org said no"})
    assert ada.post(f"{at}/publish").json()["report"]["problems"] == ["example.org said no"]
    assert {bob.get(at + part).status_code for part in reading} == {200}
    assert "example.org" not in bob.get(at).text
    assert {bob.post(at + change).status_code for change in changes} == {404}
    assert (len(ada.get().json()["items"]), bob.get().json()["items"]) == (1, [])
    assert not ada.post(f"{at}/publish", {"published": False}).json()["published"]

    Run.objects.update(kind="final", published=True)
    admin = Program(client, "root", is_staff=True)
    assert {admin.get(at + part).status_code for part in reading} == {404}
    assert {admin.post(at + change).status_code for change in changes} == {404}
    assert ada.get().json()["items"] == [] and ada.get(f"/{10**30}").status_code == 404


def test_the_description_has_the_routes_their_bodies_and_the_key(client, db):
    start = client.get("/api/v1/openapi.json").json()["paths"]["/api/v1/runs"]["post"]
    assert start["security"] and start["parameters"][0]["name"] == "Idempotency-Key"
    page = client.get("/api/v1/docs").text
    assert all(words in page for words in ("POST /api/v1/runs", "deals_of", "rounds", "published"))


def snippets(language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/runs-api.md").read_text(), re.S)


def test_the_manuals_snippets_and_a_remote_model_on_a_real_site(new_site, endpoint):
    site = new_site("production", ARENA_ALLOW_PRIVATE_ENDPOINTS="on")
    endpoint.answer = lambda asked: completion(first_listed(asked["messages"][-1]["content"]))
    owner, runs = Researcher(site), f"{site.url}/api/v1/runs"
    owner.post(owner.host("my-model", endpoint), action="pause")
    token = token_on(owner.post("/models/new/", name="far", games=["Nim-v0"], kind="remote"))
    key = site.run("api-key", owner.name).stdout.strip()
    bearer = {"Authorization": f"Bearer {key}"}

    def read(path, headers=bearer):
        return requests.get(f"{site.url}{path}", headers=headers, timeout=60)

    def run_snippet(*program):
        env = site.env | {"ARENA_API_KEY": key}
        *start, text = program
        command = [*start, text.replace("http://127.0.0.1:8000", site.url)]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout

    assert '"status": "running"' in run_snippet("sh", "-c", snippets("sh")[0])
    assert "The difference is" in run_snippet(sys.executable, "-c", snippets("python")[0])

    body, once = EVALUATE | {"player": "far"}, bearer | {"Idempotency-Key": "twice"}
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda _: requests.post(runs, json=body, headers=once), range(4)))
    ((status, run),) = {(each.status_code, each.json().get("id")) for each in made}
    assert status == 201
    who = {"model_name": "far", "model_token": token}
    arena_play.play(first_listed, ["Nim"], 2, server=site.url, progress=False, **who)
    eventually(lambda: read(f"/api/v1/runs/{run}").json()["status"] == "finished", 60)

    assert read(f"/api/v1/runs/{run}").json()["report"]["score"]["unit"] == "elo"
    match, _ = read(f"/api/v1/runs/{run}/matches").json()["items"]
    private = [f"/api/v1/matches/{match['id']}", f"/events?run_id={run}", f"/api/v1/runs/{run}"]
    assert read(private[0]).json()["moves"] and '"kind": "end"' in read(private[1]).text
    assert read(f"/api/v1/runs/{run}/events").json()["items"][-1]["kind"] == "end"
    assert {read(path, {}).status_code for path in private} == {404}
    assert requests.post(f"{runs}/{run}/resume", headers=bearer).status_code == 409
    requests.post(f"{runs}/{run}/publish", headers=bearer)
    assert {read(path, {}).status_code for path in private} == {200}
    assert key not in site.logs() and "Traceback" not in site.logs()


@pytest.mark.parametrize(("suite", "matches"), [("positions", 4), ("arena-eval-3", 6)])
def test_a_remote_model_gets_every_round_and_position_by_its_runs_snippet(
    shared_site, suite, matches
):
    site = shared_site()
    owner, name = Researcher(site), f"far on {suite}"
    token = token_on(owner.post("/models/new/", name=name, games=["Nim-v0"], kind="remote"))
    bearer = {"Authorization": f"Bearer {site.run('api-key', owner.name).stdout.strip()}"}
    body = EVALUATE | {"player": name, "suite": suite, "games": ["Nim", "LightsOut"], "size": 2}
    run = requests.post(f"{site.url}/api/v1/runs", json=body, headers=bearer).json()["id"]
    page = html.unescape(owner.read(f"/tournaments/{run}/"))
    snippet = re.findall(r'<pre class="snippet"[^>]*>(.*?)</pre>', page, re.S)[0]

    env = site.env | {"ARENA_MODEL_TOKEN": token, "PYTHONPATH": str(ROOT / "client")}
    subprocess.run([sys.executable, "-c", snippet], env=env, check=True, timeout=150)

    def found():
        return requests.get(f"{site.url}/api/v1/runs/{run}", headers=bearer).json()

    eventually(lambda: found()["status"] == "finished", 60)
    report = found()["report"]
    assert report["progress"] == {"scheduled": matches, "finished": matches, "unfinished": 0}
    assert report["legal_replies"] == 1 and report["regret"]["value"] > 0
