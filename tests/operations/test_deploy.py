"""The commands and the Caddyfile of deploy/, run as plain processes on loopback."""

import json
import shlex
import shutil
import socket
import ssl
import string
import subprocess
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
import requests
import yaml

import arena_play
from arena_lib import limits
from tests.conftest import need
from tests.harness.clients import Model, Socket, stock_client
from tests.harness.policies import first_listed
from tests.harness.services import Redis, eventually, free_port
from tests.harness.site import ARENA, ROOT, Process, environment

DEPLOY = ROOT / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def test_the_three_files_run_the_same_commands():
    lines = string.Template((DEPLOY / "Procfile").read_text()).substitute(PORT=8000).splitlines()
    commands = {name: SERVICES[name]["command"] for name in ("web", "worker")}
    assert dict(line.split(": ") for line in lines) == commands
    default = json.loads((DEPLOY / "Dockerfile").read_text().rpartition("CMD")[2])
    assert shlex.join(default) == commands["web"]


def test_the_compose_file_fits_the_compose_specification():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    done = subprocess.run([*check, DEPLOY / "compose.yaml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_proxys_network_has_ipv6_by_default():
    networks = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["networks"]
    assert "networks" not in SERVICES["proxy"]
    assert networks["default"]["enable_ipv6"].endswith(":-true}")


def test_caddy_passes_on_an_ipv6_visitors_own_address(endpoint, tmp_path, settings):
    need(shutil.which("caddy"), "caddy")
    settings.ARENA_PUBLIC_URL = url = f"http://[::1]:{free_port()}"
    env = environment(
        tmp_path,
        ARENA_PUBLIC_URL=url,
        ARENA_BIND="[::1]",
        ARENA_UPSTREAM=f"127.0.0.1:{endpoint.server_port}",
        XDG_DATA_HOME=tmp_path,
        XDG_CONFIG_HOME=tmp_path,
    )
    endpoint.answer = lambda _: (200, "")
    proxy = Process(["caddy", "run", "--config", DEPLOY / "Caddyfile"], env, "serving initial")
    try:
        proxy.wait_until_ready()
        with requests.Session() as visitor:
            visitor.trust_env = False
            visitor.post(url, json={}, headers={"X-Forwarded-For": "2001:db8::1"})
    finally:
        proxy.stop()
    forwarded = endpoint.requests[0]["headers"]["x-forwarded-for"]
    assert (forwarded, limits.address("127.0.0.1", forwarded)) == ("::1", "::/64")


@pytest.fixture
def deployed(postgres, production_programs, tmp_path):
    need(shutil.which("caddy"), "caddy")
    redis, processes, port = Redis(), [], free_port()
    url = f"https://localhost:{free_port()}"
    settings = {
        "ARENA_PUBLIC_URL": f"{url}/",
        "ARENA_SECRET_KEY": "s" * 50,
        "DATABASE_URL": postgres.new_database(),
        "REDIS_URL": redis.url,
    }
    assert settings.keys() == SERVICES["web"]["environment"].keys()
    env = environment(
        tmp_path,
        **settings,
        ARENA_RATE_LIMITS="on",
        ARENA_BOT_WAIT_SECONDS=0,
        ARENA_METRICS_TOKEN="scraper",
        ARENA_BIND="127.0.0.1",
        ARENA_HTTP_PORT=free_port(),
        ARENA_UPSTREAM=f"127.0.0.1:{port}",
        XDG_DATA_HOME=tmp_path,
        XDG_CONFIG_HOME=tmp_path,
    )

    def start(service, ready):
        line = SERVICES[service]["command"].replace("0.0.0.0", "127.0.0.1").replace("$$", "$")
        line = line.replace("8000", str(port)).replace("/etc/caddy", f'"{DEPLOY}"')
        program, *arguments = shlex.split(line)
        command = [*ARENA, *arguments] if program == "arena" else [program, *arguments]
        processes.append(Process(command, env, ready))
        return processes[-1]

    try:
        web, proxy = start("web", "Arena is at"), start("proxy", "certificate obtained")
        for process in (start("worker", "is ready"), web, proxy):
            process.wait_until_ready()
        authority = str(tmp_path / "caddy/pki/authorities/local/root.crt")
        yield SimpleNamespace(**locals(), ws_url=url.replace("https", "wss"), sockets=[])
    finally:
        for process in processes:
            process.stop()
        redis.stop()


def test_behind_the_proxy_people_and_both_clients_play(deployed, monkeypatch):
    url, person = deployed.url, requests.Session()
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
        monkeypatch.setenv(name, deployed.authority)

    page = person.get(f"{url}/play/")
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert "Alt-Svc" not in page.headers  # It would advertise HTTP/3, which has no port.
    assert person.get(f"{url}/static/arena.css").ok
    form = {"game": "Nim-v0", "csrfmiddlewaretoken": person.cookies["csrftoken"]}
    waiting = person.post(f"{url}/play/", form, headers={"Origin": url})
    assert waiting.url.startswith(f"{url}/play/queue/?for=")
    lobby = Socket(
        deployed,
        f"{deployed.ws_url}/play/queue/ws",
        origin=url,
        additional_headers={"Cookie": f"sessionid={person.cookies['sessionid']}"},
        ssl=ssl.create_default_context(),
    )
    with closing(lobby):
        eventually(lambda: "/matches/" in lobby.connection.recv(30))

    _, info, _ = stock_client(deployed, first_listed, "TicTacToe-v0")
    assert info["outcome"] in ("win", "draw", "loss")
    token = Model(deployed, "proxied").token
    results = arena_play.play(
        first_listed, "TicTacToe-v0", 6, 1, model_name="proxied", model_token=token, server=url
    )
    assert "void" not in [result.outcome for result in results]

    scraper = {"Authorization": "Bearer scraper"}
    assert requests.get(f"{url}/metrics", headers=scraper).status_code == 404
    for path, status in {"metrics": 200, "healthz": 200, "play/": 400}.items():
        by_name = scraper | {"Host": "web:8000"}
        answer = requests.get(f"http://127.0.0.1:{deployed.port}/{path}", headers=by_name)
        assert answer.status_code == status, path
    *_, probe = SERVICES["web"]["healthcheck"]["test"]
    exec(probe.replace("8000", str(deployed.port)))

    deployed.web.stop()
    with socket.create_server(("127.0.0.1", deployed.port)) as broken:
        threading.Thread(target=lambda: broken.accept()[0].close(), daemon=True).start()
        assert requests.post(f"{url}/ws?model_token={token}").status_code == 502
    eventually(lambda: '"uri":"/ws' in deployed.proxy.log.read_text())
    assert not any(token in process.log.read_text() for process in deployed.processes)
