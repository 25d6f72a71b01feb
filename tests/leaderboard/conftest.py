import itertools

import pytest
from django.utils import timezone

from agents.models import Kind, Player
from leaderboard import recording
from leaderboard.models import Result


@pytest.fixture
def record(db):
    """Rate a match of named players, best first. Names that begin with "person" are people."""
    numbers = itertools.count(1)

    def record(*names, game="Nim-v0", at_fault=(), swap=False, when=None, **fields):
        match = next(numbers)
        results = []
        for rank, name in enumerate(names):
            kind = Kind.HUMAN if name.startswith("person") else Kind.REMOTE
            player = Player.objects.get_or_create(name=name, defaults={"kind": kind})[0]
            seat = (rank + (match if swap else 0)) % len(names)
            facts = {
                "reward": 1 if rank == 0 else -1,
                "outcome": "loss" if rank else "win",
            } | fields
            results.append(
                Result(
                    match_id=match,
                    game=game,
                    player=player,
                    seat=seat,
                    seats=len(names),
                    team=seat,
                    rank=rank,
                    at_fault=name in at_fault,
                    witnessed=bool(set(at_fault) - {name}),
                    ended_at=when or timezone.now(),
                    **facts,
                )
            )
        recording.record(game, results)
        return match

    return record
