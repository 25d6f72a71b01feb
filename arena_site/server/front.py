"""The front process of `arena serve --processes`. It holds the ports, and picks a web process.

All sockets of one match go to the same process, chosen from the request's first line. A plain
connection is then handed over whole. A TLS one cannot be, so it is decrypted here and relayed.
"""

import asyncio
import contextlib
import itertools
import logging
import re
import signal
import socket
import ssl
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any

import uvloop
from django.conf import settings

from arena_lib.limits import STALL_SECONDS
from arena_site.server.web_processes import WebProcess

logger = logging.getLogger(__name__)

FIRST_LINE_SECONDS = 5
"""A connection that stays silent for this long goes to any process."""
MOST_WAITING = 1000
"""Past this many connections that no process has taken yet, new ones are accepted slowly."""
_CHUNK_BYTES = 2**16
_PINNED = re.compile(
    rb"GET /(?:(?:game|matches)/(\d{1,18})/(?:ws|watch)|(?:metrics|healthz)\?process=(\d{1,4}))"
)


def serve(
    count: int,
    host: str,
    plain: socket.socket,
    secure: socket.socket,
    tls: ssl.SSLContext,
    on_ready: Callable[[], None],
) -> None:
    """Run the front process and `count` web processes until SIGINT or SIGTERM.

    Raise an exception group with `StartFailedError` if a web process cannot start.
    """
    options = [f"--host={host}", f"--tls-port={settings.ARENA_TLS_PORT}"]
    first = [*options, "--demo"] if settings.ARENA_DEMO else options
    processes = [WebProcess(options if number else first) for number in range(count)]
    uvloop.run(_run(processes, partial(Front(processes).listen, plain, secure, tls, on_ready)))


async def _run(
    processes: Sequence[WebProcess], listen: Callable[[], Coroutine[Any, Any, None]]
) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for how in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(how, stop.set)
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(process.keep_running()) for process in processes]
        tasks.append(group.create_task(listen()))
        await stop.wait()
        for task in tasks:
            task.cancel()


class Front:
    def __init__(self, processes: Sequence[WebProcess]) -> None:
        self._processes = processes
        self._turns = itertools.cycle(processes)
        self._connections: set[asyncio.Task[None]] = set()

    async def listen(
        self,
        plain: socket.socket,
        secure: socket.socket,
        tls: ssl.SSLContext,
        on_ready: Callable[[], None],
    ) -> None:
        for process in self._processes:
            await process.ready.wait()
        server = await asyncio.start_server(
            self._relay, sock=secure, ssl=tls, backlog=socket.SOMAXCONN
        )
        plain.setblocking(False)
        on_ready()
        with plain, contextlib.closing(server):
            while True:
                try:
                    connection, _ = await asyncio.get_running_loop().sock_accept(plain)
                except OSError as error:
                    logger.warning("A connection could not be accepted: %s", error)
                    await asyncio.sleep(1)
                    continue
                self._connections.add(task := asyncio.create_task(self._hand_over(connection)))
                task.add_done_callback(self._connections.discard)
                if sum(process.waiting for process in self._processes) > MOST_WAITING:
                    await asyncio.sleep(0.01)

    def _process_for(self, request: bytes) -> WebProcess:
        if pinned := _PINNED.match(request):
            return self._processes[int(pinned[1] or pinned[2]) % len(self._processes)]
        in_turn = itertools.islice(self._turns, len(self._processes))
        return next((each for each in in_turn if each.ready.is_set()), self._processes[0])

    async def _hand_over(self, connection: socket.socket) -> None:
        with connection:
            await self._process_for(await _peek(connection)).take(connection, {})

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError), contextlib.ExitStack() as cleanup:
            cleanup.callback(writer.close)
            origin = {
                "client": writer.get_extra_info("peername")[:2],
                "server": writer.get_extra_info("sockname")[:2],
            }
            request = b""
            with contextlib.suppress(TimeoutError):
                request = await asyncio.wait_for(reader.read(_CHUNK_BYTES), FIRST_LINE_SECONDS)
            ours, theirs = socket.socketpair()
            with theirs:
                answers, requests = await asyncio.open_unix_connection(sock=ours)
                cleanup.callback(requests.close)
                await self._process_for(request).take(theirs, origin)
            requests.write(request)
            await asyncio.gather(_copy(reader, requests), _copy(answers, writer))


async def _peek(connection: socket.socket) -> bytes:
    """Return the start of the request without consuming it, so the web process can read it."""
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection.fileno(), readable.set)
    try:
        async with asyncio.timeout(FIRST_LINE_SECONDS):
            await readable.wait()
        return connection.recv(64, socket.MSG_PEEK)
    except OSError:
        return b""
    finally:
        loop.remove_reader(connection.fileno())


async def _copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    """Copy bytes until either end closes. Closing the sink then ends the opposite copy too."""
    try:
        while (data := await source.read(_CHUNK_BYTES)) and not sink.is_closing():
            sink.write(data)
            async with asyncio.timeout(STALL_SECONDS):
                await sink.drain()
    except OSError:
        sink.transport.abort()
    else:
        sink.close()
