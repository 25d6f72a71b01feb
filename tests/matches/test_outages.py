"""Our own failures lose no move and cost no rating."""

import resource
import signal
import socket
import sqlite3
import threading
import time
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice

import pytest
from websockets.exceptions import WebSocketException

from tests.harness.clients import Model, Socket, matched, on_turn, seated, together
from tests.harness.clocks import advance_match_clock, advance_outage
from tests.harness.faults import databases
from tests.harness.policies import first_listed
from tests.harness.proxy import FORWARDED, Proxy
from tests.harness.services import eventually
from tests.harness.standalone import enrol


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


def test_a_full_disk_is_reported_and_the_move_is_played_once_there_is_room(new_site):
    site = new_site(ARENA_TURN_SECONDS=3)
    mover, other = seated(site, "TicTacToe-v0")
    limit = partial(resource.prlimit, site.web.popen.pid, resource.RLIMIT_FSIZE)
    _, unlimited = limit()
    limit((1, unlimited))

    mover.game.send("action", action="[4]")
    assert "cannot store moves" in mover.game.expect("error")["message"]
    health = site.get("/healthz")
    assert (health.status_code, "storage" in health.json()["down"]) == (503, True)
    time.sleep(3)

    limit((unlimited, unlimited))
    mover.game.expect("action_ack")
    assert other.game.expect("observation")["turn"] == 1
    assert [move["action"] for move in site.match(mover.match_id)["moves"]] == ["[4]"]


def is_storage_down(site):
    return "storage" in site.get("/healthz").json().get("down", ())


def test_a_reply_outlasts_a_turn_on_a_read_only_database_and_then_a_statement_timeout(new_site):
    site = new_site("production", workers=0, ARENA_TURN_SECONDS=4)
    first, second = seated(site, "TicTacToe-v0")

    for fault, mover, other, reply in (
        (databases.read_only, first, second, "[4]"),
        (databases.statement_timeout, second, first, "[0]"),
    ):
        with fault(site.env["DATABASE_URL"]):
            mover.game.send("action", action=reply)
            assert "cannot store moves" in mover.game.expect("error")["message"]
            assert is_storage_down(site)
            time.sleep(4)
        mover.game.expect("action_ack")
        other.game.expect("observation")

    assert [move["action"] for move in site.match(first.match_id)["moves"]] == ["[4]", "[0]"]


def test_a_seat_that_cannot_be_seated_does_not_lose_on_time(new_site):
    site = new_site(ARENA_TURN_SECONDS=4)
    mover, _ = seated(site, "TicTacToe-v0")
    with closing(sqlite3.connect(site.folder / "arena.sqlite3", timeout=30)) as database:
        database.execute(
            "CREATE TRIGGER broken BEFORE UPDATE OF joined ON matches_seat "
            "BEGIN DELETE FROM nowhere; END"
        )
        mover.game.close()

        def mend():
            time.sleep(5)
            with closing(sqlite3.connect(site.folder / "arena.sqlite3", timeout=30)) as other:
                other.execute("DROP TRIGGER broken")

        together(mover.sit, mend)

    mover.game.expect("observation")
    mover.move("[4]")


def test_a_worker_keeps_a_reply_that_it_cannot_store_and_health_shows_it(new_site, endpoint):
    site = new_site("production", ARENA_BOT_WAIT_SECONDS=0)
    site.run("add-model", "hosted", "--base-url", endpoint.url, "--model", "m")
    model = Model(site).queue("TicTacToe-v0").wait_for_match().sit()
    model.opening = model.game.expect("observation")
    answer, calls = endpoint.answer, len(endpoint.requests)

    with ExitStack() as fault:

        def fill_the_disk(request):
            endpoint.answer = answer
            fault.enter_context(databases.full_disk(site.env["DATABASE_URL"]))
            return answer(request)

        endpoint.answer = fill_the_disk
        model.move(first_listed(model.opening["observation"]))
        eventually(lambda: is_storage_down(site))

    model.game.expect("observation")
    assert len(endpoint.requests) == calls + 1


@pytest.mark.parametrize("failure", ["DELETE FROM nowhere", "SELECT RAISE(ABORT, 'a constraint')"])
def test_the_clock_stands_still_while_a_reply_cannot_be_stored(new_site, failure):
    site = new_site(ARENA_TURN_SECONDS=4)
    mover, _ = seated(site, "TicTacToe-v0")
    with closing(sqlite3.connect(site.folder / "arena.sqlite3", timeout=30)) as database:
        database.execute(
            f"CREATE TRIGGER broken BEFORE INSERT ON matches_move BEGIN {failure}; END"
        )
        mover.game.send("action", action="[4]")
        assert "cannot store moves" in mover.game.expect("error")["message"]
        time.sleep(4)
        site.web.stop(signal.SIGKILL)
        database.execute("DROP TRIGGER broken")
        left = "SELECT (julianday(deadline) - julianday()) * 86400 FROM matches_match"
        assert database.execute(left).fetchone()[0] > 0


def test_moves_go_on_while_redis_is_frozen(new_site):
    site = new_site("production", ARENA_BOT_WAIT_SECONDS=1)
    people = seated(site, "TicTacToe-v0")
    against_bots = [Model(site).queue(game) for game in ("Nim", "PigDice", "ConnectFour")]
    for model in against_bots:
        model.opening = model.wait_for_match().sit().game.expect("observation")

    site.redis.process.send_signal(signal.SIGSTOP)
    for model, reply in zip(against_bots, ("[0 1]", "[hold]", "[col 0]"), strict=True):
        model.game.send("action", action=reply)  # Each offers a turn to the broker.
    people[0].game.send("action", action="[4]")
    for model in (*against_bots, people[0]):
        model.game.expect("action_ack", seconds=4)  # The broker's timeout is 5 seconds.

    site.redis.process.send_signal(signal.SIGCONT)
    for model in against_bots:
        model.game.expect("observation")


def test_a_proxy_that_stops_costs_nobody_rating_but_hanging_up_does(new_site):
    proxy = Proxy()
    site = proxy.site = new_site(**proxy.settings, ARENA_TURN_SECONDS=8)
    names = iter(enrol(site, 8))

    def sit(model):
        url = f"{proxy.ws_url}/game/{model.match_id}/ws?token={model.token}"
        model.game = Socket(site, url, additional_headers=FORWARDED)
        return model

    def start():
        models = [Model(site, name, name).queue("TicTacToe-v0") for name in islice(names, 2)]
        mover = on_turn([sit(model.wait_for_match()) for model in models])
        return mover, next(model for model in models if model is not mover)

    _, after_a_moment = start()
    time.sleep(0.3)
    proxy.stop()
    proxy.start()
    (returning, _), (_, left_alone), (quitter, its_rival) = start(), start(), start()
    quitter.game.connection.socket.shutdown(socket.SHUT_RDWR)
    time.sleep(1)
    proxy.stop()
    time.sleep(8)
    proxy.start()

    sit(returning).game.expect("observation")
    returning.move("[4]")
    for model in (left_alone, after_a_moment):
        assert "did not return" in sit(model).game.expect("timed_out")["message"]
    assert sit(its_rival).game.skip_to("game_over", "timed_out")["outcome"] == "win"
    proxy.stop()


def test_a_queue_socket_that_is_cut_as_it_is_paired_is_no_no_show(new_site):
    site = new_site()
    cut, absent = matched(site, "TicTacToe-v0")
    cut.queue_socket.connection.socket.shutdown(socket.SHUT_RDWR)
    absent.queue_socket.close()
    with closing(sqlite3.connect(site.folder / "arena.sqlite3")) as database:
        eventually(lambda: database.execute("SELECT 1 FROM matches_ticket WHERE cut").fetchall())
    advance_match_clock(site, cut.match_id, 3600)

    eventually(lambda: site.match(cut.match_id)["status"] == "void")
    left = {seat["name"]: seat["left"] for seat in site.match(cut.match_id)["seats"]}
    assert left == {cut.name: "cut_off", absent.name: "no_show"}
