"""A load generator that speaks the real protocol: it queues, plays ConnectFour and queues again."""

import asyncio
import json
import random
import time
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass, field
from typing import Any

from websockets.asyncio.client import connect

DRAWN_GAME = [left + int(right) for left in (0, 2, 4) for right in "010101101010"] + [6] * 6
"""Columns that fill the board with no line of four, so that every match has 42 moves."""


@dataclass
class Tally:
    moves: int = 0
    playing: int = 0
    latencies: list[float] = field(default_factory=list)
    """From an action being sent to the opponent's observation."""
    sent_at: dict[int, float] = field(default_factory=dict)


async def take_seat(url: str, match_id: int, think_seconds: float, tally: Tally) -> None:
    async with connect(url, ping_interval=None, open_timeout=120) as socket:
        started = False
        async for frame in socket:
            message = json.loads(frame)
            if message["command"] == "observation":
                if sent_at := tally.sent_at.pop(match_id, None):
                    tally.latencies.append(time.perf_counter() - sent_at)
                if not started and message["player_id"] == 0:
                    started, tally.playing = True, tally.playing + 1
                if think_seconds:
                    await asyncio.sleep(think_seconds * random.uniform(0.5, 1.5))
                column = DRAWN_GAME[(2 * message["turn"] - 2 + message["player_id"]) % 42]
                tally.sent_at[match_id] = time.perf_counter()
                await socket.send(json.dumps({"command": "action", "action": f"[col {column}]"}))
            elif message["command"] == "action_ack":
                tally.moves += 1
            elif message["command"] == "game_over":
                tally.playing -= started
                return
            else:
                raise RuntimeError(message)


async def keep_playing(
    origin: str, name: str, token: str, think_seconds: float, tally: Tally
) -> None:
    lobby_url = f"{origin}/ws?model_name={name}&model_token={token}"
    async with connect(lobby_url, ping_interval=None, open_timeout=120) as lobby:
        while True:
            await lobby.send(json.dumps({"command": "queue", "environments": ["ConnectFour-v0"]}))
            while (found := json.loads(await lobby.recv()))["command"] != "match_found":
                if found["command"] == "error":
                    raise RuntimeError(found)
            await take_seat(
                f"{found['ws_url']}?token={token}", found["match_id"], think_seconds, tally
            )


async def while_running(
    clients: Iterable[Coroutine[Any, Any, None]], watch: Coroutine[Any, Any, Any]
) -> Any:
    """What `watch` returns. A client that fails ends the run."""
    watching, *tasks = map(asyncio.create_task, [watch, *clients])
    done, _ = await asyncio.wait([watching, *tasks], return_when=asyncio.FIRST_COMPLETED)
    for task in (watching, *tasks):
        task.cancel()
    return done.pop().result()
