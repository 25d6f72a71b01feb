from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.urls import re_path

from matches.sockets.base import Socket
from matches.sockets.browser import BrowserSeatSocket, LobbySocket
from matches.sockets.model_game import GameSocket
from matches.sockets.model_queue import QueueSocket
from matches.sockets.spectators import SpectatorSocket

_MATCH = r"(?P<match_id>[0-9]{1,18})"


class NoSuchSocket(Socket):
    async def connect(self) -> None:
        await self.refuse("No socket has that path")


def _with_session(socket: type[Socket]) -> Any:
    return AuthMiddlewareStack(socket.as_asgi())


_routes: dict[str, Any] = {
    r"^ws/?$": QueueSocket.as_asgi(),
    rf"^game/{_MATCH}/ws/?$": GameSocket.as_asgi(),
    r"^play/queue/ws$": _with_session(LobbySocket),
    rf"^matches/{_MATCH}/ws$": _with_session(BrowserSeatSocket),
    rf"^matches/{_MATCH}/watch$": SpectatorSocket.as_asgi(),
    r"": NoSuchSocket.as_asgi(),
}
sockets: Any = URLRouter([re_path(pattern, socket) for pattern, socket in _routes.items()])
