"""Remote models that keep playing through faults, and record every move that was acknowledged."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from tests.harness.policies import first_listed
from tests.harness.proxy import FORWARDED

GAMES = ("TicTacToe-v0", "PigDice-v0-short")
_DROPS = (OSError, WebSocketException)


@dataclass
class Clients:
    origins: Sequence[str]
    """Every socket goes to one of these, at random."""
    chance: random.Random
    longest_thought: float
    acknowledged: dict[tuple[int, str, int], str] = field(default_factory=dict)
    """Replies, by match, player and turn."""
    ended: set[int] = field(default_factory=set)
    deserted: set[int] = field(default_factory=set)
    """Matches whose socket dropped under a client that cannot reconnect."""
    events: list[tuple[float, int | None, str]] = field(default_factory=list)
    """When each thing happened, to which match, and what it was. A fault has no match."""
    cuttable: set[ClientConnection] = field(default_factory=set)
    repeating: bool = False
    stopping: bool = False

    def note(self, match: int | None, what: str) -> None:
        self.events.append((time.time(), match, what))

    async def keep_playing(self, name: str, *, reconnects: bool) -> None:
        """A client that does not reconnect imitates the stock client."""
        while not self.stopping:
            with suppress(*_DROPS):
                game = self.chance.choice(GAMES)
                if match_id := await self._queue(name, game, reconnects):
                    await self._play_out(name, game, match_id, reconnects)
            await asyncio.sleep(0.1)

    async def _queue(self, name: str, game: str, reconnects: bool) -> int | None:
        async with self._dial(f"/ws?model_name={name}&model_token={name}", reconnects) as lobby:
            await self._send(lobby, command="queue", environments=[game])
            while (message := json.loads(await lobby.recv()))["command"] == "queued":
                pass
        return int(message["match_id"]) if message["command"] == "match_found" else None

    async def _play_out(self, name: str, game: str, match_id: int, reconnects: bool) -> None:
        seated = False
        while reconnects or not seated:
            self.note(match_id, f"{name} dials")
            with suppress(*_DROPS):
                async with self._dial(f"/game/{match_id}/ws?token={name}", reconnects) as seat:
                    seated = True
                    await self._take_turns(seat, name, game, match_id)
                    self.ended.add(match_id)
                    return
            await asyncio.sleep(0.2)
        self.deserted.add(match_id)

    async def _take_turns(self, seat: ClientConnection, name: str, game: str, match: int) -> None:
        unanswered: list[tuple[int, str]] = []
        while True:
            message = json.loads(await seat.recv())
            detail = message.get("seconds_left", message.get("message", ""))
            self.note(match, f"{name} is sent {message['command']} {detail}")
            if message["command"] in ("game_over", "timed_out"):
                return
            if message["command"] == "action_ack":
                turn, reply = unanswered.pop(0)
                self.acknowledged[match, name, turn] = reply
            elif message["command"] == "observation":
                turn = message["turn"]
                rolled = "[roll]" if turn % 4 else "[hold]"
                move = first_listed(message["observation"]) if game == GAMES[0] else rolled
                await asyncio.sleep(self.chance.uniform(0, self.longest_thought))
                reply = f"Turn {turn} of {name}: {move}"
                times = await self._send(seat, command="action", action=reply, turn=turn)
                unanswered += [(turn, reply)] * times
            elif message.get("message") == "The match is over.":
                pass  # The audit names the match if it was lost on time, or void without cause.
            elif "cannot store moves" not in message.get("message", ""):
                raise RuntimeError(f"{name} in match {match} was sent {message}")

    async def _send(self, socket: ClientConnection, **message: object) -> int:
        times = 2 if self.repeating else 1
        for _ in range(times):
            await socket.send(json.dumps(message))
        return times

    @asynccontextmanager
    async def _dial(self, path: str, cuttable: bool) -> AsyncIterator[ClientConnection]:
        url = self.chance.choice(self.origins) + path
        async with connect(
            url, ping_interval=None, close_timeout=1, proxy=None, additional_headers=FORWARDED
        ) as socket:
            if cuttable:
                self.cuttable.add(socket)
            try:
                yield socket
            finally:
                self.cuttable.discard(socket)
