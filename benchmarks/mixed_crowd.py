"""The players of `mix`: remote and hosted models that think for a while and write long replies.

Every reply says when its turn arrived and when it was sent. So a move's delay can be read from the
stored replies afterwards, whether a socket or an endpoint was at either end.
"""

import asyncio
import json
import math
import random
import re
import time
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from arena_games import catalog
from benchmarks import load
from tests.harness.standalone import enrol

GAMES = ("Chess-v0", "Poker-v0", "SecretMafia-v0")
QUEUEING = 1.04
"""There are this many players for each seat, since some are always between matches."""
MOST_SEATS_A_MODEL = 50
LEAST_MODELS_A_GAME = 10
TURN_SECONDS = 2
"""How long one site's crowd plays before the next one's, when sites are compared."""
_THOUGHT = "If I play [e2e4] or [Call] here, then Player 3 — who doubts me — may answer in kind. "
_SPEECH = "I have listened to everybody, and I am still not sure whom to trust. " * 4

_HOST = """
from agents.credentials import seal
for number in range({models}):
    name = f"{game}-{{number}}"
    owner = User.objects.create(username=name)
    player = Player.objects.create(name=name, kind="hosted", owner=owner, games=["{game}"])
    Endpoint.objects.create(
        player=player, base_url="{url}", model="m", matches_at_once={at_once}, {settings}
    )
"""
_PAID = """sealed_key=seal(f"sk-{name}-{'0' * 30}"), input_price=1, output_price=4,
    token_limit=16_000, daily_budget=100_000"""


@dataclass
class MixedCrowd:
    think_seconds: float
    is_paid: bool
    """Whether the hosted models have keys, prices and daily budgets, and report their tokens."""
    turns: tuple[float, int, int] = (math.inf, 0, 1)
    """When the crowds begin to take turns, which turn is this one's, and how many there are."""

    def register(self, site: Any, matches: int, url: str) -> dict[str, list[str]]:
        """Add enough players for so many matches, and return the remote ones of each game."""
        names, script = {}, ""
        for game in GAMES:
            seats = round(QUEUEING * matches / len(GAMES)) * catalog.games()[game].seats
            models = max(LEAST_MODELS_A_GAME, math.ceil(seats / 3 / MOST_SEATS_A_MODEL))
            at_once, settings = math.ceil(seats / 3 / models), _PAID if self.is_paid else ""
            names[game] = enrol(site, seats - at_once * models)
            script += _HOST.format(
                models=models, game=game, url=url, at_once=at_once, settings=settings
            )
        site.run("shell", "-c", script)
        return names

    async def think(self) -> None:
        """Wait for a thinking time, of which none passes during other crowds' turns."""
        left, now = self.think_seconds * random.uniform(0.5, 1.5), time.time()
        start, own, count = self.turns
        while left > 0:
            number = math.floor((now - start) / TURN_SECONDS) if now >= start else -1
            end = start + (number + 1) * TURN_SECONDS
            passed = min(left, end - now) if number < 0 or number % count == own else end - now
            left -= passed if number < 0 or number % count == own else 0
            now += passed + 1e-6
        await asyncio.sleep(now - time.time())

    async def answer(self, request: web.Request) -> web.Response:
        seen, messages = time.time(), (await request.json())["messages"]
        await self.think()
        reply = _reply_to(messages, seen)
        read = sum(len(message["content"]) for message in messages) // 3
        usage = {"prompt_tokens": read, "completion_tokens": len(reply) // 4}
        choice = {"message": {"content": reply}, "finish_reason": "stop"}
        return web.json_response({"choices": [choice], "usage": usage if self.is_paid else None})

    async def keep_playing(self, origin: str, name: str, game: str, ramp_seconds: float) -> None:
        await asyncio.sleep(random.uniform(0, ramp_seconds))
        while True:
            async with load.dial(f"{origin}/ws?model_name={name}&model_token={name}") as lobby:
                await lobby.send(json.dumps({"command": "queue", "environments": [game]}))
                while (found := json.loads(await lobby.recv()))["command"] != "match_found":
                    pass
            async with load.dial(f"{found['ws_url']}?token={name}&prompt=compact") as seat:
                async for frame in seat:
                    seen, message = time.time(), json.loads(frame)
                    if message["command"] == "observation":
                        await self.think()
                        reply = _reply_to(message["messages"], seen)
                        await seat.send(json.dumps({"command": "action", "action": reply}))


def _reply_to(messages: list[dict[str, str]], seen: float) -> str:
    listed = re.findall(r"^Valid moves.*", messages[-1]["content"], re.MULTILINE)
    moves = re.findall(r"\[[^]]+]", listed[-1]) if listed else [_SPEECH]
    move = random.choice([move for move in moves if move in ("[Call]", "[Check]")] or moves)
    thought = (_THOUGHT * 250)[: random.randint(2_000, 20_000)]
    return f"<think>seen {seen} sent {time.time()} {thought}</think>{move}"
