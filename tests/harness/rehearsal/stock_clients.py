"""Entries that play through the unmodified `make_mgc_online`, until standard input closes."""

import json
import sys
import threading
import time
import traceback
from types import SimpleNamespace

from tests.harness.clients import stock_client
from tests.harness.rehearsal import policies


def keep_playing(site, entrant):
    def agent(prompt):
        return policies.reply(prompt, entrant["skill"])

    track = "Social Detection" if "SecretMafia-v0" in entrant["games"] else "Generalization"
    while True:
        try:
            stock_client(site, agent, name=entrant["name"], track=track, key=entrant["key"])
        except Exception:  # This is how it reports that the queue refused it.
            traceback.print_exc()
            time.sleep(5)


if __name__ == "__main__":
    url, ws_url, entrants = json.loads(input())
    for each in entrants:
        arguments = [SimpleNamespace(url=url, ws_url=ws_url), each]
        threading.Thread(target=keep_playing, args=arguments, daemon=True).start()
    sys.stdin.read()
