"""The faults. Each returns once what it broke has been started again."""

import asyncio
import contextlib
import os
import random
import signal
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any

from tests.harness.faults import databases
from tests.harness.faults.clients import Clients
from tests.harness.services import children_of

KINDS = (
    *("web", "worker", "referees", "redis", "postgres", "cut", "repeat", "roll"),
    *("proxy", "frozen_redis", "full_disk"),
    *("read_only", "too_many_connections", "statement_timeout"),
)


@dataclass
class Injector:
    sites: Sequence[Any]
    """One for each web process. The first has the workers, Postgres and Redis."""
    proxies: Sequence[Any]
    clients: Clients
    chance: random.Random
    longest_outage: float
    long_outages: float

    async def web(self) -> None:
        """Kill one web process, or now and then all."""
        victims = self.chance.sample(self.sites, self.chance.choice([1, 1, len(self.sites)]))
        for site in victims:
            site.web.stop(signal.SIGKILL)
        await asyncio.gather(*(asyncio.to_thread(site.start) for site in victims))

    async def roll(self) -> None:
        for site in self.sites:
            await asyncio.to_thread(site.web.stop, signal.SIGTERM)
            await asyncio.to_thread(site.start)

    async def worker(self) -> None:
        site = self.sites[0]
        site.workers.pop(self.chance.randrange(len(site.workers))).stop(signal.SIGKILL)
        site.workers.append(site.spawn_worker())
        await asyncio.to_thread(site.workers[-1].wait_until_ready)

    async def referees(self) -> None:
        """Kill one process's referees, and sometimes the nursery that they are forked from."""
        owner = self.chance.choice([*(site.web for site in self.sites), *self.sites[0].workers])
        for nursery in children_of(owner.popen.pid):
            for pid in children_of(nursery) + [nursery] * self.chance.randrange(2):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)

    async def redis(self) -> None:
        await self._restart(self.sites[0].redis)

    async def postgres(self) -> None:
        await self._restart(self.sites[0].postgres)

    async def proxy(self) -> None:
        await self._restart(*self.proxies)

    async def frozen_redis(self) -> None:
        self.sites[0].redis.process.send_signal(signal.SIGSTOP)
        await self._outage()
        self.sites[0].redis.process.send_signal(signal.SIGCONT)

    async def full_disk(self) -> None:
        await self._during(databases.full_disk)

    async def read_only(self) -> None:
        await self._during(databases.read_only)

    async def too_many_connections(self) -> None:
        await self._during(partial(databases.too_many_connections, spared=self.chance.random()))

    async def statement_timeout(self) -> None:
        await self._during(databases.statement_timeout)

    async def _during(self, fault: Callable[[str], AbstractContextManager[None]]) -> None:
        stack = contextlib.ExitStack()
        await asyncio.to_thread(stack.enter_context, fault(self.sites[0].env["DATABASE_URL"]))
        await self._outage()
        await asyncio.to_thread(stack.close)

    async def _restart(self, *services: Any) -> None:
        for service in services:
            await asyncio.to_thread(service.stop)
        await self._outage()
        for service in services:
            await asyncio.to_thread(service.start)

    async def _outage(self) -> None:
        longest = self.longest_outage if self.chance.random() < self.long_outages else 1
        await asyncio.sleep(self.chance.uniform(0, longest))

    async def cut(self) -> None:
        for socket in list(self.clients.cuttable):
            socket.transport.abort()

    async def repeat(self) -> None:
        self.clients.repeating = True
        await asyncio.sleep(1)
        self.clients.repeating = False
