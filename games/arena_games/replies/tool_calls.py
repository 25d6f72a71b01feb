"""Turning a model's tool calls into a JSON reply, which is then read like any other."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from arena_games.replies import structured

_NAME_OF_A_MOVE = re.compile(r"(?i)move|play|action|answer")


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: object
    """The call's arguments, as JSON text or decoded."""

    def __str__(self) -> str:
        is_text = isinstance(self.arguments, str)
        return f"{self.name}({self.arguments if is_text else _as_json(self.arguments)})"


def as_reply(calls: Sequence[ToolCall]) -> str | None:
    """Return the calls' answer as JSON, or None unless they give exactly one."""
    answers = {answer for call in calls if (answer := _answer_in(call))}
    return answers.pop() if len(answers) == 1 else None


def written_out(text: str, calls: Sequence[ToolCall]) -> str:
    """Return the text followed by the calls, to store for a reply whose calls give no answer."""
    return "\n".join([text, *map(str, calls)]).strip()


def _answer_in(call: ToolCall) -> str | None:
    try:
        given = call.arguments
        fields = json.loads(given, strict=False) if isinstance(given, str) else given
        if structured.is_answer(fields):
            return _as_json(fields)
    except (ValueError, RecursionError):
        return None
    # A tool that the owner defined, or the model made up, as in make_move(cell=4).
    if isinstance(fields, dict) and len(fields) == 1 and _NAME_OF_A_MOVE.search(call.name):
        return _as_json({"move": next(iter(fields.values()))})
    return None


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
