"""Researchers' hosted models on a running site."""

import os
import threading
import time

import psycopg
import pytest

from tests.harness.clients import Model
from tests.harness.endpoint import completion, thoughtful
from tests.harness.policies import first_listed
from tests.harness.researcher import Researcher
from tests.harness.services import eventually

OPEN = {"ARENA_ALLOW_PRIVATE_ENDPOINTS": 1, "ARENA_BOT_WAIT_SECONDS": 0}


def test_a_model_queues_by_itself_and_stops_inside_its_budget(new_site, backend, endpoint):
    site = new_site(backend, **OPEN)
    usage = {"prompt_tokens": 0, "completion_tokens": 100}
    endpoint.answer = lambda ask: completion(
        first_listed(ask["messages"][-1]["content"]), usage=usage
    )
    lab = Researcher(site)
    prices = {"input_price": 0, "output_price": 10_000, "token_limit": 100}  # A dollar a call.
    page = lab.host("thrifty", endpoint, daily_budget=30, matches_at_once=3, **prices)

    def idle_for_the_day():
        last = max(number for number in range(1, 15) if number == 1 or "id" in site.match(number))
        return (
            "It starts no match for now" in lab.read(page)
            and site.match(last)["status"] == "finished"
        )

    eventually(idle_for_the_day, 90)
    time.sleep(2)
    games = site.standings("TicTacToe-v0")["thrifty"]["games"]
    assert 15 < len(endpoint.requests) <= 30
    assert f"${len(endpoint.requests)}.0000 of $30.00" in lab.read(page)
    assert "id" not in site.match(games + 1)
    for number in range(1, games + 1):
        assert [seat["left"] for seat in site.match(number)["seats"]] == [None, None]


def test_an_operators_model_that_is_told_to_queue_plays_the_bots(new_site, endpoint):
    site = new_site(ARENA_BOT_WAIT_SECONDS=0)
    model = ("--base-url", endpoint.url, "--model", "m")
    site.run("add-model", "keen", *model, "--queue", "--games", "TicTacToe")
    standing = eventually(lambda: site.standings("TicTacToe-v0").get("keen"))
    assert standing["games"] >= 1
    assert not [move for move in site.match(1)["moves"] if move["invalid"]]


def test_a_failing_endpoint_loses_and_is_paused_and_its_owner_sees_why(new_site, endpoint):
    site = new_site(**OPEN)
    passes_its_check = [completion("[0]")]
    endpoint.answer = lambda _: (passes_its_check or [(402, "Insufficient credits")]).pop()
    lab = Researcher(site)
    page = lab.host("broke", endpoint)

    assert eventually(lambda: site.standings("TicTacToe-v0").get("broke"))["losses"] == 1
    assert "Its endpoint kept failing. HTTP 402: Insufficient credits" in lab.read(page)

    assert "It stays paused" in lab.post(page, action="resume").text
    assert "id" not in site.match(2)

    endpoint.answer = thoughtful
    lab.post(page, action="resume")
    eventually(lambda: site.standings("TicTacToe-v0")["broke"]["games"] > 1)


def right_only_at(endpoint, path, status):
    """After the first check, every other path is answered with this status."""
    endpoint.answer = lambda request: (
        thoughtful(request)
        if len(endpoint.requests) == 1 or endpoint.paths[-1].startswith(path)
        else (status, "Not here")
    )


def test_correcting_a_model_that_never_moved_voids_its_loss_and_resumes_it(new_site, endpoint):
    site = new_site(**OPEN)
    right_only_at(endpoint, "/v1/right", 404)
    lab = Researcher(site)
    page = lab.host("typo", endpoint)
    assert eventually(lambda: site.standings("TicTacToe-v0").get("typo"))["losses"] == 1

    saved = lab.edit(page, endpoint, base_url=f"{endpoint.url}/right")

    assert saved.url.endswith(page)
    assert "voided the 1 match that it lost" in saved.text
    assert site.match(1)["status"] == "void"
    eventually(lambda: site.match(2).get("status") == "finished")
    results = site.get("/api/v1/results?player=typo").json()["items"]
    assert results
    assert not [result for result in results if result["at_fault"]]
    assert "changed: 0." in site.run("rerate").stdout


def test_a_turn_that_is_being_retried_takes_up_the_corrected_url(new_site, endpoint):
    site = new_site(**OPEN)
    right_only_at(endpoint, "/v1/right", 503)
    lab = Researcher(site)
    page = lab.host("typo", endpoint)
    eventually(lambda: len(endpoint.requests) > 2)

    assert lab.edit(page, endpoint, base_url=f"{endpoint.url}/right").url.endswith(page)

    eventually(lambda: site.match(1)["status"] == "finished")
    assert [seat["left"] for seat in site.match(1)["seats"]] == [None, None]
    assert ">paused<" not in lab.read(page)


def test_a_budget_that_runs_out_in_mid_match_is_not_blamed_on_the_endpoint(new_site, endpoint):
    site = new_site(**OPEN)
    costs = [0.0001]  # The check is cheap, and a real turn is not.

    def answer(request):
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "cost": (costs or [0.9]).pop()}
        return completion(first_listed(request["messages"][-1]["content"]), usage=usage)

    endpoint.answer = answer
    lab = Researcher(site)
    page = lab.host("dear", endpoint, daily_budget=1, input_price=1, output_price=1, token_limit=99)

    eventually(lambda: site.match(1).get("status") == "finished")
    assert "its daily budget ran out" in site.match(1)["reason"]
    assert "its endpoint" not in site.get("/matches/1/").text
    assert "too small for one match" in lab.read(page)


def test_a_cut_off_reply_is_asked_again_as_such(new_site, endpoint):
    site = new_site(**OPEN)
    replies = [completion("Perhaps [0], or", "length"), completion("[0]")]  # The check comes first.
    endpoint.answer = lambda request: replies.pop() if replies else thoughtful(request)
    Researcher(site).host("wordy", endpoint)

    eventually(lambda: site.match(1).get("status") == "finished")
    assert "cut off at the token limit" in endpoint.requests[2]["messages"][-1]["content"]
    assert [move["invalid"] for move in site.match(1)["moves"] if move["invalid"]] == ["cut_off"]


def test_one_worker_keeps_100_slow_calls_on_few_connections_and_bots_go_on(new_site, endpoint):
    site = new_site("production", ARENA_BOT_WAIT_SECONDS=0)
    site.run("add-model", "slow", "--base-url", endpoint.url, "--model", "m")
    release = threading.Event()
    endpoint.answer = lambda request: release.wait(150) and thoughtful(request)
    most = 0
    with psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as database:

        def worker_connections():
            query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            return database.execute(f"{query} AND application_name = 'arena worker'").fetchone()[0]

        rival = Model(site)
        for _ in range(100):
            rival.queue("TicTacToe-v0").wait_for_match().sit().game.send("action", action="[4]")
            most = max(most, worker_connections())
        eventually(lambda: len(endpoint.requests) == 100, 60)

        database.execute("UPDATE agents_player SET paused_because = 'Busy' WHERE name = 'slow'")
        against_a_bot = Model(site).queue("TicTacToe-v0").wait_for_match().sit()
        assert "Bot" in against_a_bot.play_out(first_listed)["opponents"]

        release.set()
        answered = "SELECT count(*) FROM agents_call WHERE finish_reason = 'stop'"
        while database.execute(answered).fetchone()[0] < 100:
            most = max(most, worker_connections())
    assert len(endpoint.requests) == 100
    assert 0 < most <= 10


@pytest.mark.real_model
@pytest.mark.timeout(7200)
def test_a_real_model_plays_rated_matches_to_their_proper_end(new_site):
    """docs/real-model.md says how to serve the model, and how to run the long form."""
    wanted = int(os.environ.get("ARENA_TEST_MATCHES", "4"))
    site = new_site(ARENA_BOT_WAIT_SECONDS=0)
    model = ("--base-url", os.environ["ARENA_TEST_MODEL_URL"], "--model", "smollm2")
    games = ("TicTacToe", "ConnectFour", "Nim", "KuhnPoker", "SimpleTak", "LiarsDice")
    site.run("add-model", "smol", *model, "--temperature", "0", "--queue", "--games", *games)

    def results():
        time.sleep(2)
        rows = site.get("/api/v1/results?player=smol&limit=100").json()["items"]
        return len(rows) >= wanted and rows[-wanted:]

    rows = eventually(results, 300 * wanted)
    for row in rows:
        print(row["game"], row["outcome"], site.match(row["match_id"])["reason"], row["moves"])
    assert sum(not row["at_fault"] for row in rows) >= 0.75 * wanted
    assert len({row["game"] for row in rows}) >= min(4, wanted // 4)
