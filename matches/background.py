"""The periodic tasks of a web process. Each checks its own sockets. The leader does the rest."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from functools import cache, partial

from django.conf import settings
from django.db import connection

from arena_lib import failures
from arena_lib.slices import SLICE, in_slices
from arena_lib.threads import OUTAGES, upkeep
from leaderboard.tasks import offer_refresh
from matches import managed, queries
from matches.actions import retiring, rules_changes, unstored_replies
from matches.matchmaking import matchmaker, queue, self_queueing
from matches.processes import nodes
from matches.processes.hub import hub
from matches.reviews import tasks as reviews
from matches.runtime import demo, sweeper
from matches.sockets import connection_limits

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5
PAIR_SECONDS = 0.2
REST_A_TICKET = 0.01
"""The pause after pairing, per ticket of the last second, so that a busy site pairs in bulk."""
SELF_QUEUE_SECONDS = 1.0
STANDINGS_SECONDS = 0.5
MANAGER_SECONDS = 1.0
REVIEW_SECONDS = 1.0
TIDY_SECONDS = 5.0
DEMO_SECONDS = 0.5
CHECK_SECONDS = 2.0
SLICE_SECONDS = 0.3
"""The pause between checking one slice of the followed matches and the next."""
STOP_SECONDS = 2.0
RESTS_A_JOB, LONGEST_REST = 50, 1.5
"""After a job, the leader pauses for this multiple of the time it took, up to `LONGEST_REST`."""


_new_tickets = asyncio.Event()
_ticket_times: deque[float] = deque(maxlen=25)
_tasks: list[asyncio.Task[None]] = []


@cache
def start() -> asyncio.Task[None]:
    """Start the periodic tasks on the running event loop. Later calls return the same task.

    The returned task ends once the first heartbeat has extended the clocks for any outage.
    """
    hub.attach()
    hub.listen(queue.TOPIC, _note_ticket)
    hub.listen(unstored_replies.TOPIC, lambda *_: failures.remember())
    return asyncio.ensure_future(_begin())


async def _begin() -> None:
    await _attempt(partial(upkeep.run, nodes.beat))
    loops = [
        _keep_beating(),
        _attempt(partial(upkeep.run, rules_changes.carry_over_all)),
        _repeat_as_leader(SWEEP_SECONDS, sweeper.sweep),
        _every(CHECK_SECONDS, _renew_tickets),
        _every(CHECK_SECONDS, _check_followed),
        _every(CHECK_SECONDS, connection_limits.close_revoked),
        _every(SELF_QUEUE_SECONDS, partial(_if_leader, self_queueing.keep_tickets)),
        _repeat_as_leader(TIDY_SECONDS, retiring.erase_keys),
        _repeat_as_leader(TIDY_SECONDS, sweeper.delete_lapsed_tickets),
        _repeat_as_leader(STANDINGS_SECONDS, offer_refresh),
        _repeat_as_leader(MANAGER_SECONDS, managed.manager().keep_time),
        _repeat_as_leader(REVIEW_SECONDS, reviews.offer),
        _every(REST_A_TICKET, _pair),
        _every(1.0, hub.relay),
    ]
    if settings.ARENA_DEMO:
        loops.append(_every(DEMO_SECONDS, partial(upkeep.run, demo.keep_playing)))
    _tasks.extend(map(asyncio.create_task, loops))


async def stop() -> None:
    """Stop the periodic tasks, give up leading, and withdraw this process's tickets.

    The sockets whose tickets already have a match are told of it.
    """
    for task in _tasks:
        task.cancel()
    with contextlib.suppress(TimeoutError, *OUTAGES):
        async with asyncio.timeout(STOP_SECONDS):
            await upkeep.run(nodes.resign)
            for ticket in await upkeep.run(queue.withdraw_ours):
                hub.wake(("ticket", ticket), 1)
            # Time for those sockets to read the match and send it.
            await asyncio.sleep(STOP_SECONDS / 10)


async def _keep_beating() -> None:
    """Write this process's heartbeat for ever, and report repeated failures.

    The heartbeat is a write, so it shows that storage is down even while nobody plays.
    """
    failed_before = False
    while True:
        try:
            await upkeep.run(nodes.beat)
        except Exception as error:
            if failed_before:
                failures.note(error)
            failed_before = True
        else:
            # Connections that were opened meanwhile may be read-only, and would fail a page.
            if failed_before and (pool := getattr(connection, "pool", None)):
                await _attempt(partial(upkeep.run, pool.drain))
            failed_before = False
        await asyncio.sleep(nodes.BEAT_SECONDS)


async def _every(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await _attempt(job)
        await asyncio.sleep(seconds)


async def _repeat_as_leader(seconds: float, job: Callable[[], None]) -> None:
    while True:
        started = time.monotonic()
        await _attempt(partial(_if_leader, job))
        rest = min(LONGEST_REST, RESTS_A_JOB * (time.monotonic() - started))
        await asyncio.sleep(max(seconds, rest))


async def _if_leader(job: Callable[..., None], *arguments: object) -> None:
    if nodes.leader() == nodes.THIS_NODE:
        await upkeep.run(job, *arguments)


async def _attempt(job: Callable[[], Awaitable[None]]) -> None:
    try:
        await job()
    except OUTAGES as error:
        logger.warning("Upkeep is waiting out a failure: %r", error)
    except Exception:
        logger.exception("Upkeep failed, and will be tried again.")


def _note_ticket(version: int, update: object) -> None:
    _ticket_times.append(time.monotonic())
    _new_tickets.set()


async def _pair() -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(_new_tickets.wait(), PAIR_SECONDS)
    _new_tickets.clear()
    await _if_leader(matchmaker.make_matches, connection_limits.wait_for_backlog)
    await asyncio.sleep(REST_A_TICKET * sum(time.monotonic() - at < 1 for at in _ticket_times))


async def _renew_tickets() -> None:
    if tickets := hub.followed("ticket"):
        for ticket in await upkeep.run(queue.renew, tickets):
            hub.wake(("ticket", ticket), 1)


async def _check_followed() -> None:
    """Poll for changes that the channel layer failed to deliver."""
    # With no matches there is still one round, or the sweeper would seem to have stalled.
    for matches in list(in_slices(hub.followed("match"))) or [[]]:
        found = await upkeep.run(queries.versions, matches) if matches else []
        for match, version, _ in found:
            hub.wake_if_new(("match", match), version)
        if nodes.leader() != nodes.THIS_NODE:
            await upkeep.run(sweeper.sweep_own, [match for match, _, is_due in found if is_due])
        if len(matches) == SLICE:
            await asyncio.sleep(SLICE_SECONDS)
