"""A policy answers the turns of many matches at once, so that one call to a model serves them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena_games import prompts
from arena_games.environment import Environment
from arena_games.prompts import ChatMessage


@dataclass(frozen=True)
class Turn:
    game: str
    seat: int
    role: str
    prompt: str
    """All the messages but the system prompt, as one text."""
    messages: list[ChatMessage]
    legal_moves: list[str] | None


Policy = Callable[[list[Turn]], Sequence[str]]


def turn_in(env: Environment) -> Turn:
    seat, messages = env.seat, env.get_messages()
    prompt = prompts.as_one_text(messages)
    return Turn(env.game.id, seat, env.roles[seat], prompt, messages, env.legal_moves())


def checked(replies: Sequence[str], turns: int) -> Sequence[str]:
    """Return a policy's replies, or raise an error unless there is one string for each turn."""
    if isinstance(replies, str):
        raise TypeError("Give a list with a reply for each turn, and not one text.")
    if len(replies) != turns:
        raise ValueError(f"The policy gave {len(replies)} replies for {turns} turns.")
    for reply in replies:
        if not isinstance(reply, str):
            raise TypeError(f"A reply must be text, not {type(reply).__name__}.")
    return replies
