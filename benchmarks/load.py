"""A load generator that speaks the real protocol: each client queues, plays and queues again."""

import asyncio
import gc
import json
import multiprocessing
import random
import resource
import time
from collections.abc import AsyncIterator, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import uvloop
from picows.websockets.asyncio.client import connect

T = TypeVar("T")

CONNECT_FOUR = "ConnectFour-v0"
LONG_GAME = "PigDice-v0-500"
"""A game in which the clients never score, so that it lasts until its limit of turns."""
_DRAWN = [left + int(right) for left in (0, 2, 4) for right in "010101101010"] + [6] * 6
"""Columns that fill the board with no line of four, so that every match has 42 moves."""
_MATCH_SLOTS = 2**17


def dial(url: str) -> Any:
    """Open a WebSocket with picows, which takes less of the shared cores than `websockets`."""
    return connect(url, ping_interval=None, open_timeout=300, proxy=None, max_size=None)


def send_times() -> Any:
    """Return an array for when each match's last action was sent. Forked generators share it."""
    return multiprocessing.RawArray("d", _MATCH_SLOTS)


@dataclass
class Crowd:
    """Clients that play one game at one pace, and what they measured."""

    think_seconds: float = 0
    game: str = CONNECT_FOUR
    staggered: bool = False
    """Whether first matches are resigned at a random turn, so that matches end at a steady rate."""
    keeps_lobby: bool = False
    """Whether a client queues again on the same socket. The stock client opens a new one."""
    moves: int = 0
    match_id: int = 0
    """The newest match that a client was given."""
    playing: set[str] = field(default_factory=set)
    """The clients that have taken a seat, at least once. A match begins with its last seat."""
    delays: list[float] = field(default_factory=list)
    """The times from sending an action to the opponent's observation, in ms."""
    go: asyncio.Event = field(default_factory=asyncio.Event)
    """Clearing this event pauses every client."""
    sent_at: Any = field(default_factory=send_times)

    def __post_init__(self) -> None:
        self.go.set()

    def clients(self, origin: str, names: Iterable[str]) -> list[Coroutine[Any, Any, None]]:
        return [self._keep_playing(origin, name) for name in names]

    async def _keep_playing(self, origin: str, name: str) -> None:
        resign_at = random.randrange(42) if self.staggered else None
        lobby = None
        try:
            while True:
                await self.go.wait()
                lobby = lobby or await dial(f"{origin}/ws?model_name={name}&model_token={name}")
                await lobby.send(json.dumps({"command": "queue", "environments": [self.game]}))
                while (found := json.loads(await lobby.recv()))["command"] != "match_found":
                    if found["command"] == "error":
                        raise RuntimeError(found)
                if not self.keeps_lobby:
                    await lobby.close()
                    lobby = None
                self.match_id = found["match_id"]
                url = f"{found['ws_url']}?token={name}"
                await self.take_seat(url, self.match_id, name, resign_at)
                resign_at = None
        finally:
            if lobby:
                await lobby.close()

    async def take_seat(
        self, url: str, match_id: int, name: str = "", resign_at: int | None = None
    ) -> None:
        slot = match_id % _MATCH_SLOTS
        await self.go.wait()
        async with dial(url) as socket:
            self.playing.add(name)
            async for frame in socket:
                message = json.loads(frame)
                if message["command"] == "observation":
                    if sent_at := self.sent_at[slot]:
                        self.delays.append(1000 * (time.perf_counter() - sent_at))
                    if self.think_seconds:
                        await asyncio.sleep(self.think_seconds * random.uniform(0.5, 1.5))
                    await self.go.wait()
                    made = 2 * message["turn"] - 2 + message["player_id"]
                    reply = f"[col {_DRAWN[made % 42]}]" if self.game == CONNECT_FOUR else "[hold]"
                    command = "leave" if made // 2 == resign_at else "action"
                    self.sent_at[slot] = time.perf_counter()
                    await socket.send(json.dumps({"command": command, "action": reply}))
                elif message["command"] == "action_ack":
                    self.moves += 1
                elif message["command"] == "game_over":
                    return
                else:
                    raise RuntimeError(message)

    async def all_playing(self, clients: int, seconds: float = 300) -> None:
        async with asyncio.timeout(seconds):
            while len(self.playing) < clients:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def sample(self, seconds: float) -> list[float]:
        """Wait this many seconds, and return the move delays measured meanwhile."""
        self.delays.clear()
        await asyncio.sleep(seconds)
        return list(self.delays)


async def start(
    clients: Iterable[Coroutine[Any, Any, None]], group: asyncio.TaskGroup
) -> list[asyncio.Task[None]]:
    tasks = []
    for client in clients:
        tasks.append(group.create_task(client))
        if len(tasks) % 10 == 0:  # Yield, so that the clients already started keep running.
            await asyncio.sleep(0)
    return tasks


@asynccontextmanager
async def running(clients: Iterable[Coroutine[Any, Any, None]]) -> AsyncIterator[None]:
    """Run the clients for the length of the block. A client that fails ends the block."""
    async with asyncio.TaskGroup() as group:
        tasks = await start(clients, group)
        yield
        for task in tasks:
            task.cancel()


async def rates_in_turn(
    crowds: Sequence[Crowd], rounds: int = 10, seconds: float = 2
) -> list[float]:
    """Return each crowd's moves a second.

    The crowds alternate, since a shared machine's speed keeps changing.
    """
    await asyncio.sleep(5)
    moves = [0] * len(crowds)
    for crowd in crowds:
        crowd.go.clear()
    for _ in range(rounds):
        for at, crowd in enumerate(crowds):
            await asyncio.sleep(0.5)  # Let the previous crowd's moves finish.
            before = crowd.moves
            crowd.go.set()
            await asyncio.sleep(seconds)
            crowd.go.clear()
            moves[at] += crowd.moves - before
    return [each / rounds / seconds for each in moves]


def run(measure: Coroutine[Any, Any, T]) -> T:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    gc.collect()
    gc.disable()  # The generator's own pauses would be counted against the server.
    return uvloop.run(measure)


def p99(delays: list[float]) -> float:
    return float(np.percentile(delays, 99))


def summary(delays: list[float]) -> str:
    return (
        f"median {np.median(delays):.1f} ms, p99 {p99(delays):.1f} ms, "
        f"slowest {max(delays):.0f} ms, over {len(delays):,} moves"
    )
