"""Two web processes, two workers, and remote, hosted and bot players, under random faults."""

import asyncio
import math
import random
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from typing import Any

from tests.harness.clients import Socket
from tests.harness.endpoint import Endpoint, thoughtful
from tests.harness.faults import audit
from tests.harness.faults.clients import GAMES, Clients
from tests.harness.faults.injection import KINDS, Injector
from tests.harness.proxy import FORWARDED, Proxy
from tests.harness.services import eventually
from tests.harness.standalone import enrol, running_site

TURN_SECONDS = 10
SETTLE_SECONDS = 120


@dataclass(frozen=True)
class Plan:
    faults: int
    matches: int
    clients: int
    """One in six cannot reconnect."""
    longest_outage: float
    seed: int
    """It fixes the order of the faults. Their timing against the matches is left to chance."""
    most_seconds: float
    long_outages: float = 1
    """The share of outages that may last that long. The others last up to a second."""
    longest_pause: float = 3
    """Between faults."""
    longest_thought: float = 0.1
    stop_after: float = math.inf
    """Seconds after which no further fault is begun."""
    web_processes: int = 1
    """Behind the second address."""


@dataclass(frozen=True)
class Findings:
    faults: Counter[str]
    counts: Counter[str]
    violations: list[str]
    logs: str


def fault_run(plan: Plan) -> Findings:
    with ExitStack() as cleanup:
        common: dict[str, object] = {
            "ARENA_TURN_SECONDS": TURN_SECONDS,
            "ARENA_BOT_WAIT_SECONDS": 0.1,
        }
        common["ARENA_PRELOAD_GAMES"] = "off"
        proxies = [Proxy(), Proxy()]
        common |= proxies[0].settings
        first = cleanup.enter_context(running_site("production", workers=2, **common))
        common |= proxies[1].settings
        common |= {name: first.env[name] for name in ("DATABASE_URL", "REDIS_URL")}
        common |= {"workers": 0, "web_processes": plan.web_processes}
        sites = [first, cleanup.enter_context(running_site("embedded", **common))]
        for proxy, site in zip(proxies, sites, strict=True):
            proxy.site = site
            cleanup.callback(proxy.stop)
        _add_hosted_model(first, cleanup.enter_context(closing(Endpoint())))
        clients = Clients(
            [proxy.ws_url for proxy in proxies], random.Random(plan.seed), plan.longest_thought
        )
        injector = Injector(
            sites,
            proxies,
            clients,
            random.Random(plan.seed),
            plan.longest_outage,
            plan.long_outages,
        )
        visitor, *names = enrol(first, plan.clients + 1)
        faults = asyncio.run(_play(plan, injector, names))
        # With nobody connected, the clocks would stand still.
        lobby = f"{proxies[0].ws_url}/ws?model_name={visitor}&model_token={visitor}"
        Socket(first, lobby, additional_headers=FORWARDED)
        with suppress(AssertionError):  # The audit names those that are still open.
            unended = "SELECT id FROM matches_match WHERE ended_at IS NULL"
            eventually(lambda: not audit.query(first, unended), SETTLE_SECONDS)
        counts = audit.counts(first) + Counter({"acknowledged moves": len(clients.acknowledged)})
        logs = "".join(site.logs() for site in sites)
        return Findings(faults, counts, audit.violations(first, clients), logs)


def _add_hosted_model(site: Any, endpoint: Any) -> None:
    def slowly(request: Any) -> Any:
        time.sleep(0.1)
        return thoughtful(request)

    endpoint.answer = slowly
    site.run("add-model", "hosted", "--base-url", endpoint.url, "--model", "m")
    site.run("shell", "-c", f"Player.objects.filter(name='hosted').update(games=['{GAMES[0]}'])")


async def _play(plan: Plan, injector: Injector, names: list[str]) -> Counter[str]:
    clients, faults, deck = injector.clients, Counter[str](), list[str]()
    stop_at = time.monotonic() + plan.stop_after
    async with asyncio.timeout(plan.most_seconds), asyncio.TaskGroup() as playing:
        for number, name in enumerate(names):
            playing.create_task(clients.keep_playing(name, reconnects=number % 6 > 0))
        while faults.total() < plan.faults or len(clients.ended) < plan.matches:
            if time.monotonic() > stop_at:
                break
            await asyncio.sleep(injector.chance.uniform(plan.longest_pause / 3, plan.longest_pause))
            deck = deck or injector.chance.sample(KINDS, len(KINDS))
            faults[kind := deck.pop()] += 1
            clients.note(None, f"{kind} begins")
            await getattr(injector, kind)()
            clients.note(None, f"{kind} ends")
        clients.stopping = True
    return faults
