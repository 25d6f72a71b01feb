"""The baseline: the move path as the tutorials write it, with no game logic at all.

A stock consumer, `select_for_update`, `create` and `save`, and a group send through Redis.
"""

import json
from typing import Any

import django

django.setup()

from channels.db import database_sync_to_async  # noqa: E402
from channels.generic.websocket import AsyncWebsocketConsumer  # noqa: E402
from django.db import transaction  # noqa: E402

from matches.models import Match, Move  # noqa: E402


class Textbook(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        self.match_id, self.seat = map(int, self.scope["path"].strip("/").split("/"))
        await self.channel_layer.group_add(f"match-{self.match_id}", self.channel_name)
        await self.accept()
        if self.seat == 0:
            await self.create_match()
            await self.moved({"number": 0})

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        number = await self.store(json.loads(text_data or "")["action"])
        await self.send(json.dumps({"command": "action_ack"}))
        await self.channel_layer.group_send(
            f"match-{self.match_id}", {"type": "moved", "number": number}
        )

    async def moved(self, event: dict[str, Any]) -> None:
        if event["number"] % 2 == self.seat:
            turn = {"player_id": self.seat, "turn": event["number"] // 2 + 1}
            await self.send(json.dumps({"command": "observation", **turn}))

    @database_sync_to_async
    def create_match(self) -> None:
        facts = {"rules_version": 1, "seed": 0, "rated": False, "turn_seconds": 0}
        Match.objects.create(pk=self.match_id, turns=[0, 0], worker_seats=[], **facts)

    @database_sync_to_async
    def store(self, action: str) -> int:
        with transaction.atomic():
            match = Match.objects.select_for_update().get(pk=self.match_id)
            match.move_count += 1
            Move.objects.create(
                match=match, number=match.move_count, action=action, messages=[], views={}
            )
            match.save()
        return match.move_count


application = Textbook.as_asgi()
