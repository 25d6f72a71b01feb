"""An ended match as its own players may read it, while other seats' replies are kept from them."""

from dataclasses import dataclass
from typing import Any

from matches.models import Move


@dataclass(frozen=True)
class OwnSeats:
    numbers: frozenset[int]
    knows_deal: bool
    """Whether the seed and the other seats' roles are shown too."""

    def censor(self, move: Move) -> None:
        """Blank, in memory, what another seat sent. An action that all were shown stays."""
        if move.seat not in self.numbers:
            move.reply = move.action = move.action if move.public else ""
            move.why_invalid = ""

    def summary(self, record: dict[str, Any]) -> dict[str, Any]:
        """Return a `transcripts` summary, less the seed and others' roles if those are secret."""
        if self.knows_deal:
            return record
        seats = [
            seat if seat["seat"] in self.numbers else seat | {"role": None, "team": None}
            for seat in record["seats"]
        ]
        return record | {"seed": None, "seats": seats}
