"""Starting the web processes of `arena serve --processes`, and replacing one that dies."""

import asyncio
import contextlib
import logging
import socket
import sys
from collections.abc import Sequence

from arena_site.server import handover

logger = logging.getLogger(__name__)

READY = b"+"
"""A web process sends this once it can serve."""
RESTART_SECONDS = 0.5
STOP_SECONDS = 10
_FULL_SECONDS = 0.02


class StartFailedError(Exception):
    pass


class WebProcess:
    def __init__(self, options: Sequence[str]) -> None:
        self.ready = asyncio.Event()
        self.waiting = 0
        """The number of connections that the process has not taken yet."""
        self._options = options
        self._channel: socket.socket
        self._handing_over = asyncio.Lock()

    async def keep_running(self) -> None:
        """Run the web process, and restart it whenever it ends. Cancelling this stops it."""
        has_served = False
        while True:
            status = await self._run()
            has_served |= self.ready.is_set()
            self.ready.clear()
            if not has_served:
                raise StartFailedError("A web process would not start. The log has its output.")
            logger.error("A web process ended with status %s, and is started again.", status)
            await asyncio.sleep(RESTART_SECONDS)

    async def _run(self) -> int:
        self._channel, theirs = socket.socketpair()
        self._channel.setblocking(False)
        with self._channel:
            with theirs:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "arena_site", "serve", *self._options),
                    f"--behind={theirs.fileno()}",
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,  # Ctrl-C reaches it through us.
                )
            try:
                if await asyncio.get_running_loop().sock_recv(self._channel, 1) == READY:
                    self.ready.set()
                return await process.wait()
            finally:
                with contextlib.suppress(ProcessLookupError, TimeoutError):
                    process.terminate()
                    await asyncio.wait_for(process.wait(), STOP_SECONDS)

    async def take(self, connection: socket.socket, origin: handover.Origin) -> None:
        """Pass a connection to the process, waiting in order while it is busy or restarting."""
        self.waiting += 1
        try:
            async with self._handing_over:
                while not self._try_to_send(connection, origin):
                    await asyncio.sleep(_FULL_SECONDS)
                    await self.ready.wait()
        finally:
            self.waiting -= 1

    def _try_to_send(self, connection: socket.socket, origin: handover.Origin) -> bool:
        with contextlib.suppress(OSError):
            if self.ready.is_set():
                handover.send(self._channel, connection, origin)
                return True
        return False
