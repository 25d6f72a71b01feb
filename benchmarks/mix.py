"""Live matches of Chess, Poker and Mafia, with long replies and a third of the seats hosted.

Every reply says when its turn arrived and when it was sent. So a move's delay can be read from the
stored replies afterwards, whether a socket or an endpoint was at either end.
"""

import argparse
import asyncio
import json
import random
import re
import time
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from typing import Any

from arena_games import catalog
from benchmarks import load
from benchmarks.sites import cpu_by_part, megabytes, profile
from tests.harness.endpoint import Endpoint, completion
from tests.harness.faults.audit import query
from tests.harness.standalone import enrol, running_site

GAMES = ("Chess-v0", "Poker-v0", "SecretMafia-v0")
THINK_SECONDS = 20
RAMP_SECONDS, SECONDS = 150, 40
QUEUEING = 1.04
"""There are this many players for each seat, since some are always between matches."""
MODELS_A_GAME = 10
_THOUGHT = "If I play [e2e4] or [Call] here, then Player 3 — who doubts me — may answer in kind. "
_SPEECH = "I have listened to everybody, and I am still not sure whom to trust. " * 4

_HOST = """
for number in range({models}):
    name = f"{game}-{{number}}"
    owner = User.objects.create(username=name)
    player = Player.objects.create(name=name, kind="hosted", owner=owner, games=["{game}"])
    Endpoint.objects.create(player=player, base_url="{url}", model="m", matches_at_once={at_once})
"""
_STAMPS = r"""
    SELECT m.match_id, p.kind, regexp_match(reply, 'seen (\S+) sent (\S+) ') FROM matches_move m
    JOIN matches_seat s ON s.match_id = m.match_id AND s.number = m.seat
    JOIN agents_player p ON p.id = player_id ORDER BY m.match_id, m.number
"""
_OPEN = """
    SELECT count(DISTINCT match_id), count(*), count(*) FILTER (WHERE kind = 'hosted')
    FROM matches_seat JOIN agents_player p ON p.id = player_id WHERE ended_at IS NULL
"""
_FAULTS = """
    SELECT (SELECT count(*) FROM matches_move WHERE invalid <> ''),
        (SELECT count(*) FROM matches_match WHERE status = 'void' OR NOT is_clean)
"""


def thinking_time() -> float:
    return THINK_SECONDS * random.uniform(0.5, 1.5)


def reply_to(messages: list[dict[str, str]], seen: float) -> str:
    listed = re.findall(r"^Valid moves.*", messages[-1]["content"], re.MULTILINE)
    moves = re.findall(r"\[[^]]+]", listed[-1]) if listed else [_SPEECH]
    move = random.choice([move for move in moves if move in ("[Call]", "[Check]")] or moves)
    thought = (_THOUGHT * 250)[: random.randint(2_000, 20_000)]
    return f"<think>seen {seen} sent {time.time()} {thought}</think>{move}"


def hosted_answer(request: dict[str, Any]) -> Any:
    seen = time.time()
    time.sleep(thinking_time())
    return completion(reply_to(request["messages"], seen))


async def keep_playing(origin: str, name: str, game: str) -> None:
    await asyncio.sleep(random.uniform(0, RAMP_SECONDS / 2))
    while True:
        async with load.dial(f"{origin}/ws?model_name={name}&model_token={name}") as lobby:
            await lobby.send(json.dumps({"command": "queue", "environments": [game]}))
            while (found := json.loads(await lobby.recv()))["command"] != "match_found":
                pass
        async with load.dial(f"{found['ws_url']}?token={name}&prompt=compact") as seat:
            async for frame in seat:
                seen, message = time.time(), json.loads(frame)
                if message["command"] == "observation":
                    await asyncio.sleep(thinking_time())
                    reply = reply_to(message["messages"], seen)
                    await seat.send(json.dumps({"command": "action", "action": reply}))


def report(site: Any, start: float, used: dict[str, float]) -> None:
    delays = defaultdict(list)
    for (match, mover, stamp), (same, next_up, next_stamp) in pairwise(query(site, _STAMPS)):
        if match == same and start <= float(stamp[1]) < start + SECONDS:
            for kind in ("All", f"From {mover} to {next_up}"):
                delays[kind].append(1000 * (float(next_stamp[0]) - float(stamp[1])))
    for kind, each in sorted(delays.items()):
        print(f"{kind}: {load.summary(each)}.")
    print(f"{profile(used, len(delays['All']))}.")
    print("{} invalid moves, and {} matches void or left.".format(*query(site, _FAULTS)[0]))


async def measure(site: Any, names: dict[str, list[str]]) -> None:
    clients = (keep_playing(site.ws_url, name, game) for game in GAMES for name in names[game])
    async with load.running(clients):
        await asyncio.sleep(RAMP_SECONDS)
        before, start = await asyncio.to_thread(cpu_by_part, site), time.time()
        await asyncio.sleep(SECONDS)
        used = {part: seconds - before[part] for part, seconds in cpu_by_part(site).items()}
        print("{:,} matches with {:,} seats, {:,} of them hosted.".format(*query(site, _OPEN)[0]))
        print(f"The web process and its referees hold {megabytes(site.web.popen.pid):.0f} MB.")
        await asyncio.sleep(1.6 * THINK_SECONDS)  # Until the next replies are stored.
        report(site, start, used)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    each = round(QUEUEING * parser.parse_args().matches / len(GAMES))
    with (
        closing(Endpoint()) as endpoint,
        running_site("production", ARENA_ALLOW_PRIVATE_ENDPOINTS="on") as site,
    ):
        endpoint.answer, names = hosted_answer, {}
        hosting = ""
        for game in GAMES:
            seats = each * catalog.games()[game].seats
            at_once = -(-seats // (3 * MODELS_A_GAME))
            names[game] = enrol(site, seats - at_once * MODELS_A_GAME)
            hosting += _HOST.format(
                models=MODELS_A_GAME, game=game, url=endpoint.url, at_once=at_once
            )
        site.run("shell", "-c", hosting)
        load.run(measure(site, names))


if __name__ == "__main__":
    main()
