"""What a model is sent on its turn. The ladder, runs and `arena-play` all get it from here.

A rating holds for one format, so a format's wording must not change: add a new name instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from arena_games.prompts import parts, templates
from arena_games.prompts.history import SeatHistory, Turn
from arena_games.steps import as_prompt

__all__ = [
    "FORMATS",
    "ChatMessage",
    "Format",
    "SeatHistory",
    "Style",
    "as_one_text",
    "as_text",
    "build",
    "latest_request",
    "listed_moves",
    "repeats_replies",
    "with_system",
]

Format = Literal["compact", "chat", "log"]
FORMATS: tuple[Format, ...] = get_args(Format)

DEFAULT_SYSTEM_PROMPT = (
    "You are playing a text game, and you want to win. Read its rules closely, and end your "
    "reply with your move in the format that the game asks for."
)


class ChatMessage(TypedDict):
    role: str
    content: str


@dataclass(frozen=True)
class Style:
    format: Format = "compact"
    legal_moves: bool = True
    template: str = ""
    system_prompt: str = ""

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise ValueError(f"prompt must be one of {', '.join(FORMATS)}.")
        if self.format == "log" and not self.legal_moves:
            raise ValueError(
                "the log prompt is the game's own text, so its legal moves cannot be left out. "
                "Use compact or chat."
            )


def build(history: SeatHistory, style: Style) -> list[ChatMessage]:
    """Return the messages for the seat's present turn."""
    if style.format != "chat":
        return with_system(style.system_prompt, _request(history, history.turns, style))
    first, *later = history.turns
    messages = with_system(style.system_prompt, _request(history, [first], style))
    for turn in later:
        assert turn.after is not None
        messages.append(_message("assistant", turn.after.answer or "(no answer)"))
        messages.append(_message("user", _request(history, [turn], style)))
    return messages


def repeats_replies(format_name: str) -> bool:
    """Return whether this format's prompts repeat the seat's earlier replies.

    If not, a history can leave out the replies, which can be large.
    """
    return format_name == "chat"


def latest_request(history: SeatHistory, style: Style) -> str:
    """Return the text of the last message that `build` would return."""
    return _request(history, history.turns[-1:] if style.format == "chat" else history.turns, style)


def with_system(system_prompt: str, text: str) -> list[ChatMessage]:
    system = [_message("system", system_prompt)] if system_prompt else []
    return [*system, _message("user", text)]


def listed_moves(history: SeatHistory, style: Style) -> list[str] | None:
    """Return the legal moves for an agent that is a program, or None where prompts hide them."""
    shown = style.legal_moves and not history.game.prompting.hides_moves
    return history.turns[-1].view.get("legal") if shown else None


def as_one_text(messages: Sequence[ChatMessage]) -> str:
    """Join the messages into one string for an agent, in the same way as `arena_play` does."""
    return "\n\n".join(
        f"You answered: {each['content']}" if each["role"] == "assistant" else each["content"]
        for each in messages
        if each["role"] != "system"
    )


def as_text(messages: Sequence[ChatMessage]) -> str:
    """Format the messages for a person to read, each under its role."""
    return "\n\n".join(f"--- {each['role']} ---\n{each['content']}" for each in messages)


def _request(history: SeatHistory, turns: Sequence[Turn], style: Style) -> str:
    is_log = style.format == "log"
    log = as_prompt(line for turn in turns for line in turn.lines) if is_log else ""
    if is_log and not style.template:
        return log
    found = parts.gather(history, turns, legal_moves=style.legal_moves)
    text = log if is_log else parts.lay_out(found, history)
    if style.template:
        known = {"prompt": text, "game": history.game.family, "seat": str(history.seat)}
        text = templates.fill(style.template, vars(found) | known)
    return text


def _message(role: str, content: str) -> ChatMessage:
    return {"role": role, "content": content}
