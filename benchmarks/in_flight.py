"""The memory that one worker needs for each call in flight, to a 60 s endpoint that streams."""

import argparse
import asyncio
import json
import math
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aiohttp import web

from arena_site.server.certificate import self_signed
from benchmarks import load, stand_ins
from benchmarks.sites import cpu_seconds, megabytes
from tests.harness.faults.audit import query
from tests.harness.policies import first_listed
from tests.harness.standalone import running_site

CALL_SECONDS = 60
TOKENS_A_SECOND = 25
"""The stream's rate. A second's events are written together."""
MATCHES_AN_OWNER = 200

_START = """
import time
from agents.credentials import seal
from arena_games import catalog
from matches.actions import starting
def model(name):
    owner = User.objects.create(username=name)
    player = Player.objects.create(name=name, kind="hosted", owner=owner, paused_because="-")
    Endpoint.objects.create(
        player=player, base_url="{url}", model="m", stream=True, sealed_key=seal("sk-" + name * 3),
        input_price=1, output_price=4, token_limit=16_000, daily_budget=100_000, matches_at_once=1,
    )
    return player
for number in range({count}):
    if number % {each} == 0:
        players = [model(f"{batch}-{{number}}-{{side}}") for side in "ab"]
    starting.start_match(*starting.deal(catalog.find("Chess"), 2), players, rated=True)
    time.sleep({pause})
"""
_COUNTS = """
    SELECT count(*) FILTER (WHERE seconds IS NOT NULL), count(*) FILTER (WHERE error <> ''),
    (SELECT count(*) FROM matches_move WHERE invalid <> '') FROM agents_call
"""


def _event(text: str, finish: str | None = None) -> bytes:
    choice = {"index": 0, "delta": {"content": text}, "logprobs": None, "finish_reason": finish}
    about = {"id": "chatcmpl-" + "0" * 29, "object": "chat.completion.chunk", "model": "m"}
    event = about | {"created": int(time.time()), "choices": [choice]}
    return f"data: {json.dumps(event)}\n\n".encode()


@dataclass
class Streamer:
    events_a_second: int
    seconds: int = 1
    calls: int = 0
    in_flight: int = 0
    connections: set[object] = field(default_factory=set)

    async def answer(self, request: web.Request) -> web.StreamResponse:
        move = first_listed((await request.json())["messages"][-1]["content"])
        self.connections.add(request.transport)
        self.calls, self.in_flight = self.calls + 1, self.in_flight + 1
        try:
            response = web.StreamResponse(headers={"content-type": "text/event-stream"})
            await response.prepare(request)
            for second in range(self.seconds):
                await asyncio.sleep(1)
                text = f" w{second}" * (TOKENS_A_SECOND // self.events_a_second)
                await response.write(_event(text) * self.events_a_second)
            await response.write_eof(_event(f"\n{move}", "stop") + b"data: [DONE]\n\n")
            return response
        finally:
            self.in_flight -= 1


async def measure(site: Any, certificate: Path, calls: int, events: int) -> None:
    streamer, worker = Streamer(events), site.workers[0].popen.pid
    async with stand_ins.serving(streamer.answer, certificate) as url:

        async def start(batch: str, count: int) -> None:
            sizes = {"count": count, "each": MATCHES_AN_OWNER, "pause": 0.5 * CALL_SECONDS / calls}
            script = _START.format(url=url, batch=batch, **sizes)
            await asyncio.to_thread(site.run, "shell", "-c", script)

        await start("first", 2)  # So that the worker has loaded all its code.
        await asyncio.sleep(5)
        idle, streamer.seconds = megabytes(worker), CALL_SECONDS
        await start("all", calls)
        most_calls, most_memory, cpu = 0, -math.inf, cpu_seconds(worker)
        for _ in range(rounds := CALL_SECONDS // 5):
            await asyncio.sleep(5)
            most_calls = max(most_calls, streamer.in_flight)
            most_memory = max(most_memory, await asyncio.to_thread(megabytes, worker))
        busy = (cpu_seconds(worker) - cpu) / (5 * rounds)
        print(
            "{:,} calls ended, {} failed, and {} moves were invalid.".format(
                *query(site, _COUNTS)[0]
            )
        )
        print(f"{streamer.calls:,} calls were made over {len(streamer.connections):,} connections.")
        print(f"{most_calls:,} were in flight at once, and the worker used {busy:.0%} of a core.")
        each = (most_memory - idle) / most_calls
        print(f"With its referees it held {each:.3f} MB for each, on top of {idle:.0f} MB.")
        site.workers[0].stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2000)
    parser.add_argument("--events", type=int, default=5, help="that a stream sends each second")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        certificate = self_signed(Path(folder))
        settings = {"ARENA_ALLOW_PRIVATE_ENDPOINTS": "on", "SSL_CERT_FILE": certificate}
        with running_site("production", **settings) as site:
            load.run(measure(site, certificate, options.calls, options.events))


if __name__ == "__main__":
    main()
