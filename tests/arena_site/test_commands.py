import signal
import subprocess

import pytest

from tests.harness.clients import seated
from tests.harness.services import children_of, eventually


def living(pids):
    listing = subprocess.run(
        ["ps", "-A", "-o", "pid=,stat="], capture_output=True, text=True
    ).stdout
    rows = [line.split() for line in listing.splitlines()]
    return {int(pid) for pid, state in rows if not state.startswith("Z")} & pids


def descendants(pid):
    return {each for child in children_of(pid) for each in (child, *children_of(child))}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_server_stops_its_referees_even_a_hung_one(new_site, how):
    site = new_site()
    seated(site, "Trouble-v0")[0].game.send("action", action="[sleep]")
    started = descendants(site.web.popen.pid)
    assert len(started) >= 3

    assert site.web.stop(how) == (0 if how == signal.SIGINT else -9)
    eventually(lambda: not living(started), 10)
    assert "Traceback" not in site.logs()


def test_serve_makes_private_secrets_and_says_how_to_go_on(shared_site):
    site = shared_site()
    assert "createsuperuser" in site.logs()
    for secret in ("secret-key", "tls.pem"):
        assert (site.folder / secret).stat().st_mode & 0o077 == 0
    for path in (
        "/static/arena.css",
        "/static/admin/css/base.css",
        "/static/django_htmx/htmx-2.min.js",
    ):
        assert site.get(path).ok
    assert "There is nothing at this address" in site.get("/nowhere").text
    assert site.get("/healthz").json() == {"status": "ok"}


def test_bad_commands_and_settings_name_their_cause(shared_site):
    site = shared_site()
    add = ("add-model", "m", "--model", "m", "--base-url")
    for arguments, settings, cause in [
        (("serve", "--port", str(site.port), "--tls-port", "0"), {}, "Address already in use"),
        (("serve",), {"ARENA_TURN_SECONDS": "9999"}, "from 1 to 1800"),
        (("serve",), {"DATABASE_URL": "mysql://u:hunter2@127.0.0.1/d"}, "postgres://"),
        (("worker",), {}, "needs REDIS_URL"),
        ((*add, "localhost:9"), {}, "https://host/v1"),
        ((*add, "http://127.0.0.1:9", "--api-key-env", "hunter2"), {}, "--api-key-env"),
    ]:
        done = site.run(*arguments, check=False, **settings)
        assert done.returncode == 1
        assert cause in done.stderr
        assert "Traceback" not in done.stderr
        assert "hunter2" not in done.stderr
