"""Many made-up ended matches, quickly. They export like real ones, but do not replay."""

from datetime import datetime

from django.db import transaction

from agents.models import Kind, Player
from leaderboard.models import Result
from matches.models import Match, Move, Seat

GAME = "TicTacToe-v0"


@transaction.atomic
def fill(count, ended_at="2026-01-01T12:00Z", reply_length=5000):
    common = {"game": GAME, "ended_at": datetime.fromisoformat(ended_at)}
    state = {"rules_version": 1, "seed": 1, "status": "finished", "rated": True, "move_count": 2}
    clock = {"turn_seconds": 1, "turns": [1, 1], "worker_seats": []}
    state["written"] = [[reply_length, 0]] * 2
    matches = Match.objects.bulk_create(Match(**common, **state, **clock) for _ in range(count))
    skill = dict.fromkeys(["mu", "sigma", "mu_before", "sigma_before"], 1)
    shown = {"messages": [[-1, "The board.", 5, None]], "views": {}}
    Move.objects.bulk_create(Move(match=match, number=0, **shown) for match in matches)
    for seat, outcome in enumerate(["win", "loss"]):
        player, _ = Player.objects.get_or_create(name=f"filler-{seat}", kind=Kind.REMOTE)
        own = {"player": player, "team": seat, "reward": 1 - 2 * seat, "outcome": outcome}
        placed = {"seat": seat, "seats": 2, "rank": seat, **common, **own, **skill}
        move = {"number": seat + 1, "seat": seat, "reply": "x" * reply_length, **shown}
        Seat.objects.bulk_create(Seat(match=each, number=seat, **common, **own) for each in matches)
        Result.objects.bulk_create(Result(match_id=match.pk, **placed) for match in matches)
        Move.objects.bulk_create((Move(match=match, **move) for match in matches), batch_size=500)
