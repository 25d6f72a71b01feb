"""What one call asks of a model: its messages and, unless it answers in text, a JSON schema."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from agents.providers.settings import ModelSettings
from arena_games import prompts
from arena_games.prompts import ChatMessage, SeatHistory

TOOL_NAME = "play"
TOOL_DESCRIPTION = "Take your turn in the game."
HARMLESS_PROMPT = "Reply with one word: ready."
MOST_LISTED_MOVES = 250
"""The most legal moves that a schema lists.

OpenAI restricts a longer enum. A chess position has at most 218 moves.
"""

# A rating holds for this wording, as it does for a prompt format's.
_HOW_TO_ANSWER = {
    "tool": f"Give your answer by calling the tool {TOOL_NAME}.",
    "json": "Give your answer as one JSON object.",
}
_KEYS = 'Your private reasoning goes in "reasoning", and your move in "move".'
_KEYS_WITH_TALK = (
    'Your private reasoning goes in "reasoning". As far as the turn allows them, what you say to '
    'the other players goes in "speech", and your move in "move".'
)
_TEXT = {"type": "string"}


@dataclass(frozen=True)
class Request:
    messages: Sequence[ChatMessage]
    schema: dict[str, Any] | None = None
    """The answer's JSON schema. The model's `answer_format` says whether it is sent as a tool."""
    continuation: str = ""
    """The token of an unfinished answer, to ask for the rest of it."""

    @property
    def text(self) -> str:
        """All the text that the provider may count as input."""
        schema = json.dumps(self.schema) if self.schema else ""
        return "".join(message["content"] for message in self.messages) + schema

    def uncached(self) -> "Request":
        """Return the request with a random number in front, so that no server has it cached."""
        first, *rest = self.messages
        numbered = f"{secrets.randbelow(10**9):09}. {first['content']}"
        return replace(self, messages=[{"role": first["role"], "content": numbered}, *rest])


def for_turn(history: SeatHistory, settings: ModelSettings) -> Request:
    """Build the request for a seat's present turn."""
    messages = prompts.build(history, settings.style)
    if settings.answer_format == "text":
        return Request(messages)
    how = f"{_HOW_TO_ANSWER[settings.answer_format]} "
    how += _KEYS_WITH_TALK if history.game.talk else _KEYS
    told: list[ChatMessage] = [
        {"role": "user", "content": f"{each['content']}\n{how}"} if each["role"] == "user" else each
        for each in messages
    ]
    return Request(told, _schema_of_turn(history, settings.style))


def harmless(settings: ModelSettings) -> Request:
    """Build a short request that no content filter would refuse, with the model's own settings."""
    messages = prompts.with_system(settings.style.system_prompt, HARMLESS_PROMPT)
    schema = _object({"answer": _TEXT | {"enum": ["ready"]}})
    return Request(messages, None if settings.answer_format == "text" else schema)


def _schema_of_turn(history: SeatHistory, style: prompts.Style) -> dict[str, Any]:
    """Return a schema that allows every legal answer, and tells no more than the prompt does."""
    talk, listed = history.turns[-1].view.get("talk", "none"), prompts.listed_moves(history, style)
    move: dict[str, Any] = _TEXT | {"description": history.game.move_format}
    if listed and len(listed) <= MOST_LISTED_MOVES and not history.game.prompting.lists_some_moves:
        move = _TEXT | {"enum": list(dict.fromkeys(listed))}
    # Models write the keys in this order, so the reasoning comes before the choice.
    keys: dict[str, Any] = {"reasoning": _TEXT | {"description": "Private. It may be empty."}}
    if talk != "none":
        keys["speech"] = _TEXT | {"description": "What the other players will read."}
    if talk != "only":
        keys["move"] = {"anyOf": [move, {"type": "null"}]} if talk == "move_optional" else move
    return _object(keys)


def _object(keys: dict[str, Any]) -> dict[str, Any]:
    """Return the schema of an object that has exactly these keys, as strict modes require."""
    return {
        "type": "object",
        "properties": keys,
        "required": list(keys),
        "additionalProperties": False,
    }
