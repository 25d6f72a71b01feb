"""A match as anybody may see it. Until it ends, that is only what every seat knows."""

from typing import Any

from matches.models import Match, Seat


def for_public(match: Match) -> dict[str, Any]:
    ended = match.ended
    moves = match.moves.filter(number__range=(1, match.move_count)).defer("messages", "views")
    return {
        "id": match.pk,
        "game": match.game,
        "rules_version": match.rules_version,
        "status": match.status,
        "rated": match.rated,
        "clean": match.is_clean if ended else None,
        "reason": match.reason if ended else None,
        "seed": match.seed if ended else None,
        "seats": [_seat(seat, ended) for seat in match.seats.select_related("player")],
        "moves": [
            {
                "seat": move.seat,
                "reply": move.reply if ended else None,
                "action": move.action,
                "invalid": move.invalid or None,
            }
            for move in (moves if ended else moves.filter(public=True))
        ],
    }


def _seat(seat: Seat, ended: bool) -> dict[str, Any]:
    revealed = {
        "name": seat.player.name,
        "kind": seat.player.kind,
        "role": seat.role or None,
        "reward": seat.reward,
        "outcome": seat.outcome or None,
        "left": seat.left or None,
    }
    return {"seat": seat.number} | (revealed if ended else dict.fromkeys(revealed))
