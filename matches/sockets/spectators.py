"""`/matches/<id>/watch`: anybody may follow a public match, seeing what every seat knows."""

import asyncio
import logging

from django.template.loader import render_to_string

from arena_games.steps import Views, view_for
from arena_lib.threads import playing
from matches.actions import joining
from matches.judging import explanations
from matches.models import Match, Status
from matches.pages.scenes import Scene, live_viewer
from matches.processes.hub import Update, hub
from matches.sockets import updates
from matches.sockets.base import Socket

logger = logging.getLogger(__name__)

LOG_LINES = 40
_SENT_AT_ONCE = 10
_REST_SECONDS = 0.002
"""The pause after each batch of sends, so that moves get the event loop and the CPU."""


class Broadcast:
    """Sends one match to its spectators in this process, reading and rendering each change once."""

    def __init__(self, match_id: int) -> None:
        self.frame = ""
        self.audience: set[SpectatorSocket] = set()
        self._match_id = match_id
        self._version = self._last_move = -1
        self._scene = Scene()
        self._views: Views | None = None
        self._judges_faults: list[str] = []
        self._behind = asyncio.Event()
        self._behind.set()
        self._task = asyncio.create_task(self._run())
        hub.listen(("match", match_id), self._wake)

    def stop(self) -> None:
        hub.forget(("match", self._match_id), self._wake)
        self._task.cancel()

    def _wake(self, version: int, update: Update | None) -> None:
        if version > self._version:
            self._behind.set()

    async def _run(self) -> None:
        while await self._behind.wait():
            self._behind.clear()
            try:
                update = await playing.run_with_retry(self._read)
                frame = self._render(update) if update.match.version > self._version else self.frame
            except Exception:
                logger.exception("Spectators missed a change. The next check will wake them.")
                hub.wake_again(("match", self._match_id))
                continue
            if frame != self.frame:  # Resending an unchanged frame would reveal a secret move.
                self.frame = frame
                for sent, socket in enumerate(list(self.audience), 1):
                    await socket.send(frame)
                    if sent % _SENT_AT_ONCE == 0:
                        await asyncio.sleep(_REST_SECONDS)

    def _read(self) -> Update:
        (update,) = updates.read_together([updates.Wanted(self._match_id, self._last_move)])
        joining.follow(update.match)
        for last in update.moves[-1:]:
            is_verdict = last.seat is None and last.number > 0
            faults = explanations.of_verdict(update.match, last.number) if is_verdict else []
            self._judges_faults = faults
        return update

    def _render(self, update: Update) -> str:
        match, scene = update.match, self._scene
        self._version = match.version
        for move in update.moves:
            scene.add(match.game, (message for message in move.messages if message[3] is None))
            self._last_move, self._views = move.number, move.views
        del scene.log[:-LOG_LINES]
        viewer = live_viewer(match, None, self._views)
        view = view_for(None, self._views) if self._views else {}
        drawing, log = scene.shown(match, view, viewer)
        context = {
            "viewer": viewer,
            "match": match,
            "waiting": match.status == Status.WAITING,
            "view": view,
            "judges_faults": self._judges_faults,
            "scene": scene,
            "drawing": drawing,
            "log": log,
        }
        return render_to_string("matches/frames/spectate.html", context)


_broadcasts: dict[int, Broadcast] = {}


class SpectatorSocket(Socket):
    commands = ("ping", "pong")
    _watching: int | None = None

    async def connect(self) -> None:
        match_id = int(self.scope["url_route"]["kwargs"]["match_id"])
        if match_id not in _broadcasts and not await playing.run_with_retry(
            Match.objects.public().filter(pk=match_id).exists
        ):
            await self.refuse("No public match has that number")
            return
        await self.accept()
        if match_id not in _broadcasts:
            _broadcasts[match_id] = Broadcast(match_id)
        self._watching, broadcast = match_id, _broadcasts[match_id]
        broadcast.audience.add(self)
        if broadcast.frame:
            await self.send(broadcast.frame)

    def unfollow(self) -> None:
        if self._watching is not None:
            _broadcasts[self._watching].audience.discard(self)
            if not _broadcasts[self._watching].audience:
                _broadcasts.pop(self._watching).stop()
            self._watching = None
