"""Turns as examples for supervised fine-tuning: what a model was sent, and then what it replied."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

Validity = Literal["valid", "invalid", "any"]
Layout = Literal["both", "prompt-completion", "messages"]


@dataclass
class Examples:
    """Chooses turns by their own seat, where the other exports choose whole matches."""

    players: Collection[str] = ()
    """The slugs of the players whose turns are wanted. Empty means everybody."""
    outcome: str | None = None
    validity: Validity = "valid"
    layout: Layout = "both"
    counts: Counter[str] = field(default_factory=Counter)
    """The turns that were `written`, or left out as `unprompted`, `private` or `after_invalid`."""

    def of(self, transcripts: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Yield a training example for each chosen turn of these transcripts.

        No value is ever null, since a reader guesses each column's type from the first lines.
        """
        for match in transcripts:
            have_erred = set[int]()
            for turn in match["turns"]:
                seat, has_erred = match["seats"][turn["seat"]], turn["seat"] in have_erred
                if turn["invalid"]:
                    have_erred.add(turn["seat"])
                if turn["stand_in"] or not self._wants(seat, turn):
                    continue
                if turn["prompt_withheld"] or not turn["messages"]:
                    self.counts["private" if turn["prompt_withheld"] else "unprompted"] += 1
                elif has_erred and self._would_teach_earlier_errors(turn):
                    self.counts["after_invalid"] += 1
                else:
                    self.counts["written"] += 1
                    yield self._conversation(turn) | _facts(match, seat, turn)

    def _would_teach_earlier_errors(self, turn: dict[str, Any]) -> bool:
        """Return whether training on this turn would also teach the seat's earlier invalid replies.

        A chat repeats the seat's earlier replies, and trainers learn all those in `messages`.
        """
        is_chat = any(message["role"] == "assistant" for message in turn["messages"])
        return is_chat and self.validity == "valid" and self.layout != "prompt-completion"

    def _conversation(self, turn: dict[str, Any]) -> dict[str, Any]:
        prompt, completion = turn["messages"], [{"role": "assistant", "content": turn["reply"]}]
        whole, apart = (
            {"messages": prompt + completion},
            {"prompt": prompt, "completion": completion},
        )
        return {"both": whole | apart, "messages": whole, "prompt-completion": apart}[self.layout]

    def _wants(self, seat: dict[str, Any], turn: dict[str, Any]) -> bool:
        return (
            seat["outcome"] is not None
            and (not self.players or seat["slug"] in self.players)
            and self.outcome in (None, seat["outcome"])
            and self.validity in ("any", "invalid" if turn["invalid"] else "valid")
        )


def _facts(match: dict[str, Any], seat: dict[str, Any], turn: dict[str, Any]) -> dict[str, Any]:
    return {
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
