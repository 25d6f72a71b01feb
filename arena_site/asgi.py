import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena_site.settings")
_pages = get_asgi_application()

from matches import background  # noqa: E402 (models can be imported only once Django is set up)
from matches.processes import proxy  # noqa: E402
from matches.sockets.routing import sockets  # noqa: E402


async def application(scope: Any, receive: Any, send: Any) -> None:
    background.start()
    with proxy.tracking_connection(scope):
        await (sockets if scope["type"] == "websocket" else _pages)(scope, receive, send)
