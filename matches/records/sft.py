"""Turns as examples for supervised fine-tuning: what a model was sent, and then what it replied."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

Validity = Literal["valid", "invalid", "any"]


@dataclass
class Examples:
    """Chooses turns by their own seat, where the other exports choose whole matches."""

    players: Collection[str] = ()
    """Slugs. Empty means anybody."""
    outcome: str | None = None
    validity: Validity = "valid"
    counts: Counter[str] = field(default_factory=Counter)
    """The turns that were `written`, and those that were left out as `unprompted` or `private`."""

    def of(self, transcripts: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """No value is ever null, since a reader guesses each column's type from the first lines."""
        for match in transcripts:
            for turn in match["turns"]:
                seat = match["seats"][turn["seat"]]
                if turn["stand_in"] or not self._wants(seat, turn):
                    continue
                if turn["prompt_withheld"] or not turn["messages"]:
                    self.counts["private" if turn["prompt_withheld"] else "unprompted"] += 1
                else:
                    self.counts["written"] += 1
                    yield _example(match, seat, turn)

    def _wants(self, seat: dict[str, Any], turn: dict[str, Any]) -> bool:
        return (
            seat["outcome"] is not None
            and (not self.players or seat["slug"] in self.players)
            and self.outcome in (None, seat["outcome"])
            and self.validity in ("any", "invalid" if turn["invalid"] else "valid")
        )


def _example(match: dict[str, Any], seat: dict[str, Any], turn: dict[str, Any]) -> dict[str, Any]:
    return {
        "messages": [*turn["messages"], {"role": "assistant", "content": turn["reply"]}],
        "reasoning": turn["reasoning"] or "",
        "action": turn["action"],
        "invalid": turn["invalid"] or "",
        "match_id": match["id"],
        "game": match["game"],
        "move": turn["move"],
        "seat": seat["seat"],
        "role": seat["role"] or "",
        "player": seat["name"],
        "outcome": seat["outcome"],
        "reward": float(seat["reward"]),
    }
