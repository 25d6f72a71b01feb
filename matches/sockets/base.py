"""The base of every socket: it parses JSON commands, and handles one event at a time."""

import asyncio
import json
import logging
from typing import Any, ClassVar
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer

from arena_lib import limits
from matches.processes.hub import Topic, Update, hub
from matches.sockets import connection_limits

logger = logging.getLogger(__name__)


class CommandError(Exception):
    """A refused command. Its message is sent to the client, and the socket stays open."""


class Socket(AsyncWebsocketConsumer):
    commands: ClassVar[tuple[str, ...]] = ()
    """The commands that the socket accepts. Each is handled by `on_<command>(message)`."""

    def __init__(self) -> None:
        super().__init__()
        self.rate_limit = connection_limits.TokenBucket()
        self._closed_by_us = self._in_command = False
        self._busy = asyncio.Lock()
        self._topic: Topic | None = None
        self._changes: list[tuple[int, Update | None]] = []
        self._reader: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Serve the connection until it closes, one event at a time.

        This replaces Channels' loop, which costs a layer channel per socket and a thread switch per
        message.
        """
        self.scope, self.base_send = scope, send
        address = limits.address((scope["client"] or [""])[0], self.header("x-forwarded-for"))
        has_room = connection_limits.has_room(address)
        connection_limits.opened(address)
        try:
            while (event := await receive())["type"] != "websocket.disconnect":
                async with self._busy:
                    if event["type"] != "websocket.connect":
                        await self._handle_frame(event.get("text"), event.get("bytes"))
                    elif has_room:
                        with connection_limits.shaking_hands():
                            await self.connect()
                    else:
                        most = connection_limits.SOCKETS_AN_ADDRESS
                        await self.refuse(f"One address may have {most:,} sockets open")
            async with self._busy:
                await self.disconnect(event.get("code") or 1006)
        finally:
            connection_limits.closed(self, address)
            self.unfollow()
            if self._reader:
                self._reader.cancel()

    async def _handle_frame(self, text: str | None, data: bytes | None) -> None:
        """Handle one frame from the client, and then any changes that arrived meanwhile.

        A move changes its own match, and handling that change here saves starting a task for it.
        """
        self._in_command = True
        try:
            await self.receive(text, data)
            await self._try_to_catch_up()
        finally:
            self._in_command = False

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._closed_by_us and not self.rate_limit.spend():
            rate = connection_limits.MESSAGES_A_SECOND
            await self.close_with_error(
                connection_limits.TOO_FAST, f"Send at most {rate} messages a second, moves aside."
            )
        if self._closed_by_us:
            return
        try:
            message = self._parse(text_data or bytes_data or "")
            await getattr(self, f"on_{message['command']}")(message)
        except CommandError as error:
            await self.send_error(str(error))

    async def close_with_error(self, code: int, reason: str) -> None:
        """Send the reason and close. Later messages are ignored, even if the client stays open."""
        await self.send_error(reason)
        await self.close(code)
        self._closed_by_us = True
        self.unfollow()

    async def send(self, *args: Any, **kwargs: Any) -> None:
        if not self._closed_by_us:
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

    async def send_command(self, command: str, **fields: Any) -> None:
        """Send a command to the client as JSON.

        Non-ASCII text is escaped only in errors, which alone quote unchecked text. An escaped emoji
        takes three times the room.
        """
        await self.send(json.dumps({"command": command, **fields}, ensure_ascii=command == "error"))

    async def send_error(self, message: str) -> None:
        await self.send_command("error", message=message)

    async def refuse(self, reason: str) -> None:
        """Reject the handshake.

        The reason goes in the status line, so it must not quote the client.
        """
        await self.close(reason=reason)

    async def on_ping(self, message: dict[str, Any]) -> None:
        await self.send_command("pong")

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
        self._changes.clear()

    async def changed(self, version: int, update: Update | None) -> None:
        """Handle a possible change to the followed topic. This never runs during a command."""
        raise NotImplementedError

    def has_seen(self, version: int) -> bool:
        return False

    def _wake(self, version: int, update: Update | None) -> None:
        if not self.has_seen(version):
            self._changes.append((version, update))
            if not self._in_command and self._reader is None:
                self._reader = asyncio.create_task(self._handle_changes())

    async def catch_up(self) -> None:
        while self._changes:
            version, update = self._changes.pop(0)
            if not self.has_seen(version):
                await self.changed(version, update)

    async def _handle_changes(self) -> None:
        async with self._busy:
            await self._try_to_catch_up()
            self._reader = None

    async def _try_to_catch_up(self) -> None:
        try:
            await self.catch_up()
        except Exception:
            logger.exception("A socket missed a change. The next check will wake it.")
            if self._topic:
                hub.wake_again(self._topic)
