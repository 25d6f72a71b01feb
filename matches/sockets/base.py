"""What all our sockets share: JSON commands in, one thing at a time, and no shared thread."""

import asyncio
import json
import logging
from collections import deque
from typing import Any, ClassVar
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer

from arena_lib import limits
from matches.runtime.hub import Topic, Update, hub
from matches.sockets import connection_limits

logger = logging.getLogger(__name__)


class CommandError(Exception):
    """The client is told, and the socket stays open."""


class Socket(AsyncWebsocketConsumer):
    commands: ClassVar[tuple[str, ...]] = ()
    """Each is handled by `on_<command>(message)`."""

    def __init__(self) -> None:
        super().__init__()
        self.allowance = connection_limits.Allowance()
        self._expelled = False
        self._busy = asyncio.Lock()
        self._topic: Topic | None = None
        self._news: deque[tuple[int, Update | None]] = deque()
        self._reader: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels' own loop takes a layer channel a socket, and a thread hop a message."""
        self.scope, self.base_send = scope, send
        address = limits.address((scope["client"] or [""])[0], self.header("x-forwarded-for"))
        welcome = connection_limits.has_room(address)
        connection_limits.arrive(address)
        try:
            while (event := await receive())["type"] != "websocket.disconnect":
                async with self._busy:
                    if event["type"] != "websocket.connect":
                        await self.receive(event.get("text"), event.get("bytes"))
                    elif welcome:
                        await self.connect()
                    else:
                        most = connection_limits.SOCKETS_AN_ADDRESS
                        await self.refuse(f"One address may have {most:,} sockets open")
            async with self._busy:
                await self.disconnect(event.get("code") or 1006)
        finally:
            connection_limits.depart(self, address)
            self.unfollow()
            if self._reader:
                self._reader.cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._expelled and not self.allowance.spend():
            rate = connection_limits.MESSAGES_A_SECOND
            await self.expel(
                connection_limits.TOO_FAST, f"Send at most {rate} messages a second, moves aside."
            )
        if self._expelled:
            return
        try:
            message = self._parse(text_data or bytes_data or "")
            await getattr(self, f"on_{message['command']}")(message)
        except CommandError as error:
            await self.complain(str(error))

    async def expel(self, code: int, reason: str) -> None:
        """Whatever the client sends from now on is ignored, even if it will not close."""
        await self.complain(reason)
        await self.close(code)
        self._expelled = True
        self.unfollow()

    async def send(self, *args: Any, **kwargs: Any) -> None:
        if not self._expelled:
            await super().send(*args, **kwargs)

    def _parse(self, frame: str | bytes) -> dict[str, Any]:
        try:
            message = json.loads(frame)
        except (ValueError, RecursionError) as error:
            raise CommandError(f"That is not valid JSON: {error}") from None
        if not isinstance(message, dict):
            raise CommandError('Send a JSON object, such as {"command": "ping"}.')
        if message.get("command") not in self.commands:
            known = ", ".join(self.commands)
            raise CommandError(f"Unknown command {message.get('command')!r:.80}. Use: {known}.")
        return message

    async def tell(self, command: str, **fields: Any) -> None:
        await self.send(json.dumps({"command": command, **fields}))

    async def complain(self, message: str) -> None:
        await self.tell("error", message=message)

    async def refuse(self, reason: str) -> None:
        """Turn the handshake down. The reason goes in the status line, so it must be our words."""
        await self.close(reason=reason)

    async def on_ping(self, message: dict[str, Any]) -> None:
        await self.tell("pong")

    async def on_pong(self, message: dict[str, Any]) -> None:
        pass

    def parameter(self, name: str) -> str:
        return parse_qs(self.scope["query_string"].decode()).get(name, [""])[0]

    def header(self, name: str) -> str:
        return bytes(dict(self.scope["headers"]).get(name.encode(), b"")).decode("latin-1")

    def follow(self, topic: Topic) -> None:
        self.unfollow()
        self._topic = topic
        hub.listen(topic, self._wake)

    def unfollow(self) -> None:
        if self._topic:
            hub.forget(self._topic, self._wake)
        self._topic = None
        self._news.clear()

    async def changed(self, version: int, update: Update | None) -> None:
        """The followed topic may have changed. This never runs in the middle of a command."""
        raise NotImplementedError

    def has_seen(self, version: int) -> bool:
        return False

    def _wake(self, version: int, update: Update | None) -> None:
        if not self.has_seen(version):
            self._news.append((version, update))
            if self._reader is None or self._reader.done():
                self._reader = asyncio.create_task(self._read_news())

    async def catch_up(self) -> None:
        while self._news:
            version, update = self._news.popleft()
            if not self.has_seen(version):
                await self.changed(version, update)

    async def _read_news(self) -> None:
        async with self._busy:
            try:
                await self.catch_up()
            except Exception:
                logger.exception("A socket missed a change. The next check will wake it.")
