"""Our own failures lose no move and cost no rating."""

import signal
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from websockets.exceptions import WebSocketException

from tests.harness.clients import Model, matched, seated, together
from tests.harness.clocks import advance_outage
from tests.harness.policies import first_listed
from tests.harness.services import eventually


def test_a_match_survives_kill_9_with_every_acknowledged_move_and_is_rated_once(new_site, backend):
    site = new_site(backend, workers=0)
    models = matched(site, "PigDice-v0")
    acknowledged = {}
    back_up = threading.Event()

    def play(model):
        while True:
            try:
                model.sit()
                while (message := model.game.receive())["command"] == "observation":
                    model.seat, turn = message["player_id"], message["turn"]
                    reply = f"Turn {turn}: {'[roll]' if turn % 3 else '[hold]'}"
                    model.move(reply, turn=turn)
                    acknowledged[model.seat, turn] = reply
                    time.sleep(0.01)
                return message
            except (OSError, WebSocketException):
                assert back_up.wait(120)

    def crash():
        eventually(lambda: len(acknowledged) >= 15)
        site.web.stop(signal.SIGKILL)
        moves_before = len(acknowledged)
        site.start()
        back_up.set()
        return moves_before

    *endings, moves_before = together(*[lambda m=m: play(m) for m in models], crash)

    match = site.match(models[0].match_id)
    assert [ending["command"] for ending in endings] == ["game_over"] * 2
    assert moves_before < len(match["moves"])
    for model in models:
        replies = [move["reply"] for move in match["moves"] if move["seat"] == model.seat]
        assert [reply.split(":")[0] for reply in replies] == [
            f"Turn {turn + 1}" for turn in range(len(replies))
        ]
        assert site.standings("PigDice-v0")[model.name]["games"] == 1
        assert {r for (seat, _), r in acknowledged.items() if seat == model.seat} <= set(replies)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_an_outage_extends_clocks_and_voids_a_match_whose_seat_cannot_return(
    new_site, backend, how
):
    site = new_site(backend, workers=0, ARENA_TURN_SECONDS=6)
    returning, _ = seated(site, "TicTacToe-v0")
    _, abandoned = seated(site, "TicTacToe-v0")
    site.web.stop(how)
    advance_outage(site, 7)
    site.start()

    assert returning.sit().game.expect("observation")["seconds_left"] > 2
    returning.move("[4]")
    assert "did not return" in abandoned.sit().game.expect("timed_out")["message"]
    assert site.standings("TicTacToe-v0") == {}


def test_opponents_on_two_processes_play_through_restarts_of_redis_and_postgres(new_site, postgres):
    site = new_site("production", workers=0)
    other = new_site(workers=0, **{name: site.env[name] for name in ("DATABASE_URL", "REDIS_URL")})
    models = [Model(site).queue("TicTacToe-v0"), Model(other).queue("TicTacToe-v0")]
    faults = [site.redis, postgres]

    def after_a_fault(history):
        if faults:
            service = faults.pop()
            service.stop()
            threading.Timer(1, service.start).start()
        return first_listed(history)

    endings = together(
        *[lambda m=m: m.wait_for_match().sit().play_out(after_a_fault) for m in models]
    )

    assert sorted(ending["outcome"] for ending in endings) == ["loss", "win"]
    assert len(site.match(models[0].match_id)["moves"]) == 7
    eventually(lambda: site.get("/healthz").ok)


def test_a_process_that_is_stopped_leaves_no_ticket_to_be_paired(new_site):
    site = new_site()
    Model(site).queue("Nim")
    assert site.web.stop(signal.SIGTERM) == 0
    with closing(sqlite3.connect(site.folder / "arena.sqlite3")) as database:
        assert database.execute("SELECT * FROM matches_ticket").fetchall() == []


def test_a_turn_held_by_a_killed_worker_goes_to_another(new_site, endpoint):
    site = new_site("production", ARENA_BOT_WAIT_SECONDS=0)
    site.run("add-model", "hosted", "--base-url", endpoint.url, "--model", "m")
    answer = endpoint.answer

    def kill_the_caller(request):
        endpoint.answer = answer
        site.workers[0].stop()
        site.spawn_worker()
        return answer(request)

    endpoint.answer = kill_the_caller
    model = Model(site).queue("TicTacToe-v0").wait_for_match().sit()

    assert model.play_out(first_listed)["opponents"] == "hosted"
    hosted_moves = [m for m in site.match(model.match_id)["moves"] if m["seat"] != model.seat]
    assert len(endpoint.requests) == len(hosted_moves) + 1
