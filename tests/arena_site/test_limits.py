import http.client
import json
import re
import resource
import socket
import sqlite3
import time
from contextlib import closing, suppress

import pytest
import requests
from django.core.cache import cache
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from agents.models import Kind, Player
from arena_games import catalog
from arena_lib import limits
from matches.matchmaking import queue
from matches.sockets import connection_limits
from tests.harness.clients import Model, seated
from tests.harness.researcher import Researcher
from tests.harness.services import eventually


@pytest.fixture
def strict_site(shared_site):
    return shared_site(ARENA_RATE_LIMITS="on", ARENA_METRICS_TOKEN="scraper")


def closing_code(connection):
    with pytest.raises(ConnectionClosed) as closed:
        for _ in range(1000):
            connection.receive()
    return closed.value.rcvd.code, json.loads(connection.frames[-1])["message"]


@pytest.mark.parametrize(
    ("limit", "path"), [("NEW_MODELS", "/register_model"), ("NEW_GUESTS", "/play/")]
)
def test_an_address_behind_the_proxy_is_limited_whatever_it_forges(
    client, db, settings, monkeypatch, limit, path
):
    cache.clear()
    settings.ARENA_PUBLIC_URL = "https://arena.example"
    monkeypatch.setattr(limits, limit, limits.Limit("of these", 2, 10**9))

    def attempt(number, address):
        client.cookies.clear()
        headers = {"X-Forwarded-For": f"192.0.2.{number}, {address}"}
        if path == "/play/":
            return client.post(path, {"game": "Nim-v0"}, headers=headers)
        form = {"model_name": f"m{number}", "email": "a@example.org"}
        return client.post(path, form, content_type="application/json", headers=headers)

    *allowed, refused = [attempt(number, "198.51.100.1") for number in range(3)]
    assert all(answer.status_code < 400 for answer in [*allowed, attempt(3, "198.51.100.2")])
    assert (refused.status_code, "The limit is 2 of these" in refused.text) == (429, True)


@pytest.mark.parametrize(
    ("one", "other", "are_one_client"),
    [
        ("2001:db8:1:2::1", "2001:DB8:1:2:ffff:ffff:ffff:ffff", True),
        ("2001:db8:1:2::1", "2001:db8:1:3::1", False),
        ("::ffff:198.51.100.1", "198.51.100.1", True),
        ("::ffff:198.51.100.1", "::ffff:198.51.100.2", False),
        ("fe80::1%eth0", "fe80::2", True),
        ("unknown", "", False),
    ],
)
def test_an_ipv6_network_is_one_address(settings, one, other, are_one_client):
    settings.ARENA_PUBLIC_URL = "https://arena.example"
    assert (limits.address("10.0.0.2", one) == limits.address(other, "")) is are_one_client


def test_a_player_holds_only_so_many_places_in_the_queue(db, monkeypatch):
    monkeypatch.setattr(queue, "TICKETS_A_PLAYER", 1)
    player = Player.objects.create(name="eager", kind=Kind.REMOTE)
    queue.enqueue(player, catalog.resolve(["Nim"]))
    with pytest.raises(queue.QueueRefusedError, match="places in the queue"):
        queue.enqueue(player, catalog.resolve(["Nim"]))


@pytest.mark.parametrize("most", [2, 100])
def test_a_crowd_cannot_overfill_the_site_before_it_is_paired(db, settings, most):
    settings.ARENA_MAX_MATCHES = most
    *crowd, last = (
        Player.objects.create(name=f"p{n}", kind=Kind.REMOTE) for n in range(2 * most + 1)
    )
    for player in crowd:
        queue.enqueue(player, catalog.resolve(["Nim"]))
    with pytest.raises(queue.QueueRefusedError, match="full"):
        queue.enqueue(last, catalog.resolve(["Nim"]))


def test_a_flood_closes_its_socket_but_fast_play_does_not(strict_site):
    lobby = Model(strict_site).lobby()
    with suppress(ConnectionClosed):
        for _ in range(2 * connection_limits.MESSAGE_BURST):
            lobby.send("ping")
    assert closing_code(lobby) == (4429, "Send at most 20 messages a second, moves aside.")

    players = seated(strict_site, "PigDice-v0-long")
    for turn in range(2 * connection_limits.MESSAGE_BURST + 90):
        players[turn % 2].move("[hold]")
        players[1 - turn % 2].game.expect("observation")


def raw_lobby(site, model):
    """A bare TCP socket, which needs no thread and reads only when told. Returns its status too."""
    connection = socket.create_connection(("127.0.0.1", site.port), 30)
    site.sockets.append(connection)
    connection.sendall(
        f"GET /ws?model_name={model.name}&model_token={model.token} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
    )
    return connection, connection.recv(500).decode().split("\r\n")[0]


def test_one_address_has_only_so_many_sockets(new_site):
    soft, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), most))
    site = new_site(ARENA_RATE_LIMITS="on")
    model = Model(site)
    *allowed, refused = [
        raw_lobby(site, model)[1] for _ in range(connection_limits.SOCKETS_AN_ADDRESS + 1)
    ]
    assert set(allowed) == {"HTTP/1.1 101 Switching Protocols"}
    assert refused == "HTTP/1.1 403 One address may have 1,000 sockets open"


def test_a_socket_that_reads_nothing_is_dropped(shared_site):
    site = shared_site()
    connection, _ = raw_lobby(site, Model(site))
    noise = json.dumps({"command": "\U0001f600" * 80}, ensure_ascii=False)  # Its error is 1 KB.
    frame = Frame(Opcode.TEXT, noise.encode()).serialize(mask=True)
    with pytest.raises(ConnectionError):
        for _ in range(1000):
            connection.sendall(frame * 100)
            time.sleep(0.01)


def test_a_socket_cannot_pile_up_frames_while_the_database_is_busy(new_site):
    site = new_site()
    connection, _ = raw_lobby(site, Model(site))
    ask = Frame(Opcode.TEXT, b'{"command": "queue", "environments": ["Nim"]}').serialize(mask=True)
    megabyte = Frame(Opcode.BINARY, bytes(2**20)).serialize(mask=True)
    with closing(sqlite3.connect(site.folder / "arena.sqlite3", timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        with pytest.raises(ConnectionError):
            for frame in [ask] + [megabyte] * 60:
                connection.sendall(frame)
    Model(site).queue("Nim")


@pytest.mark.parametrize("declared", [True, False])
def test_a_huge_body_is_refused_before_it_has_arrived(shared_site, declared):
    site, size = shared_site(), 4 * 2**20 + 1
    rest = (
        b"Content-Length: 9000000000\r\n\r\n"
        if declared
        else b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b" % (2 * size, bytes(size))
    )
    with socket.create_connection(("127.0.0.1", site.port), 30) as connection:
        connection.sendall(b"POST /register_model HTTP/1.1\r\nHost: 127.0.0.1\r\n" + rest)
        answer = http.client.HTTPResponse(connection)
        answer.begin()
        assert (answer.status, "2.5 MB" in json.load(answer)["detail"]) == (413, True)


def test_a_client_that_closes_while_it_is_answered_raises_no_error(shared_site):
    site = shared_site()
    connection, _ = raw_lobby(site, Model(site))
    frames = Frame(Opcode.TEXT, b'{"command": "ping"}'), Frame(Opcode.CLOSE, b"\x03\xe8")
    connection.sendall(b"".join(frame.serialize(mask=True) for frame in frames))
    time.sleep(2)  # Daphne reaps its consumers once a second.
    assert "closed protocol" not in site.logs()


def test_a_full_site_refuses_new_tickets_and_its_matches_go_on(new_site):
    site = new_site(ARENA_MAX_MATCHES=1)
    late = Model(site)
    lobby = late.lobby()
    first, second = seated(site, "Nim-v0")
    lobby.send("queue", environments=["Nim"])
    assert "full" in lobby.expect("error")["message"]
    with pytest.raises(InvalidStatus) as refusal:
        late.lobby()
    assert "full" in refusal.value.response.reason_phrase

    first.move("[0 1]")
    second.game.send("leave")
    first.game.expect("game_over")
    late.queue("Nim")


def test_replacing_a_token_or_a_ban_closes_the_players_sockets(new_site):
    site = new_site()
    replaced, banned = seated(site, "Nim-v0")
    page = Researcher(site)
    path = page.post("/models/claim/", token=replaced.token).url.removeprefix(site.url)
    replaced.token = re.search(r'id="token">(.+?)<', page.post(path, action="token").text)[1]
    site.run("shell", "-c", f"Player.objects.filter(name='{banned.name}').update(banned=True)")

    for connection in (replaced.game, replaced.queue_socket):
        assert closing_code(connection) == (4403, "The token was replaced.")
    assert closing_code(banned.game) == (4403, "This player is banned.")
    replaced.sit().game.expect("observation")
    with pytest.raises(InvalidStatus):
        banned.sit()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=5,
)
COMMANDS = st.fixed_dictionaries(
    {"command": st.sampled_from(["queue", "action"]) | JSON},
    optional={"environments": JSON, "action": JSON, "turn": JSON},
)


def test_no_malformed_frame_breaks_either_socket(site):
    first, waiting = seated(site, "Nim-v0")
    lobby = Model(site).lobby()

    @settings(
        derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.binary(max_size=20) | st.text(max_size=20) | (JSON | COMMANDS).map(json.dumps))
    def throw(frame):
        for connection in (lobby, waiting.game):
            connection.connection.send(frame)
            assert connection.receive()["command"] in ("error", "queued")

    throw()
    first.move("[0 1]")
    waiting.game.expect("observation")


def test_metrics_need_their_token(strict_site):
    seated(strict_site, "Nim-v0")[0].move("[0 1]")
    url = f"{strict_site.url}/metrics"
    for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": "Bearer guess"}):
        assert requests.get(url, headers=headers).status_code == 404
    text = requests.get(url, headers={"Authorization": "Bearer scraper"}).text
    for name in ("arena_open_matches", "arena_open_sockets", "arena_move_seconds_count"):
        assert float(re.search(rf"^{name} (\S+)", text, re.MULTILINE)[1]) >= 1


def test_healthz_names_what_is_down_and_logs_are_json(new_site, postgres):
    site = new_site("production", workers=0, ARENA_JSON_LOGS=1)
    site.redis.stop()
    assert site.get("/healthz").json()["down"] == ["broker"]
    site.redis.start()
    postgres.stop()
    try:
        eventually(lambda: site.get("/healthz").json()["down"] == ["database", "sweeper"], 60)
    finally:
        postgres.start()
    eventually(lambda: site.get("/healthz").ok, 60)
    entries = [json.loads(line) for line in site.logs().splitlines() if line.startswith("{")]
    assert "matches.background" in {entry["logger"] for entry in entries}


def test_production_settings_pass_the_deployment_check(shared_site):
    options = ("check", "--deploy", "--fail-level", "WARNING")
    done = shared_site().run(*options, ARENA_PUBLIC_URL="https://arena.example")
    assert "no issues" in done.stdout
