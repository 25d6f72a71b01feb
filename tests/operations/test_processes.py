"""`arena serve --processes`."""

import os
import signal
import ssl

import requests

from tests.harness.clients import Model, Socket, matched, on_turn
from tests.harness.clocks import advance_match_clock
from tests.harness.faults.audit import query
from tests.harness.services import children_of, eventually, is_listening
from tests.harness.site import arena, environment


def sit_over_tls(model):
    site = model.site
    trusted = ssl.create_default_context(cafile=next(site.folder.glob("*.pem")))
    # This client reads on one thread while it writes on another, which now and then hangs on the
    # session tickets of TLS 1.3.
    trusted.maximum_version = ssl.TLSVersion.TLSv1_2
    url = f"wss://{model.found['game_url']}/ws?token={model.token}"
    model.game = Socket(site, url, ssl=trusted)
    return model


def seated_on_both_ports(site):
    plain, secure = matched(site, "TicTacToe-v0")
    first = on_turn([plain.sit(), sit_over_tls(secure)])
    return first, secure if first is plain else plain


def nodes_of(site, model):
    seats = f"SELECT node FROM matches_seat WHERE match_id = {model.match_id}"
    return {node for (node,) in query(site, seats)}


def test_processes_share_two_ports_and_a_match_stays_in_one_of_them(new_site):
    site = new_site("production", workers=0, web_processes=2, ARENA_METRICS_TOKEN="t")
    matches = [seated_on_both_ports(site) for _ in range(4)]
    homes = [nodes_of(site, first) for first, _ in matches]
    assert [len(home) for home in homes] == [1] * 4
    assert homes[0] == homes[2] != homes[1] == homes[3]
    for first, second in matches:
        first.move("[4]")
        second.game.expect("observation")

    # A page over TLS knows its scheme and port, and each process can be asked for its metrics.
    secure, pem = f"https://127.0.0.1:{site.tls_port}", str(next(site.folder.glob("*.pem")))
    visit = requests.Session()
    token = visit.get(f"{secure}/accounts/login/", verify=pem).cookies["csrftoken"]
    form, origin = {"csrfmiddlewaretoken": token}, {"Origin": secure}
    assert visit.post(f"{secure}/accounts/login/", form, headers=origin, verify=pem).ok
    pages = [f"{site.url}/metrics?process={number}" for number in (0, 1, 0)]
    texts = [requests.get(page, headers={"Authorization": "Bearer t"}).text for page in pages]
    spent = [text.split("\narena_move_seconds_sum ")[1].split()[0] for text in texts]
    assert spent[0] == spent[2] != spent[1]
    assert all("arena_move_seconds_count 2.0" in text for text in texts)

    # Both the leader and the other process time out their own seats.
    for first, _ in matches[:2]:
        advance_match_clock(site, first.match_id, 200)
    assert [first.game.expect("game_over")["outcome"] for first, _ in matches[:2]] == ["win"] * 2

    # Killed processes are replaced, and one of the new ones takes the lead.
    killed, (first, second) = children_of(site.web.popen.pid), matches[2]
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: site.logs().count("is started again") == 2)
    second.sit().game.expect("observation")
    sit_over_tls(first)
    second.move("[0]")
    first.game.expect("observation")
    assert len(matched(site, "Nim-v0")) == 2

    # Killing the front takes them along, and no seat looks as if it had hung up.
    running = children_of(site.web.popen.pid)
    site.web.stop(signal.SIGKILL)
    eventually(lambda: not any(children_of(pid) for pid in running))
    assert None not in nodes_of(site, first)
    assert not is_listening(site.port)

    site.start()
    running = children_of(site.web.popen.pid)
    Model(site).queue("Nim-v0")
    assert site.web.stop(signal.SIGTERM) == 0
    assert not any(os.path.exists(f"/proc/{pid}") for pid in running)
    assert query(site, "SELECT id FROM matches_ticket WHERE match_id IS NULL") == []
    assert "Traceback" not in site.logs()


def test_several_processes_need_redis(tmp_path):
    refusal = arena(environment(tmp_path), "serve", "--processes", "2", check=False)
    assert "--processes needs REDIS_URL" in refusal.stderr
