"""Our hooks into the `textarena` library, which keeps no record of who was sent what."""

import copy
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import textarena as ta
from textarena.envs.registration import ENV_REGISTRY

from arena_games.steps import GAME, Message
from arena_games.textarena_compat import offline_words

EVERYBODY = -1


@dataclass
class Recording:
    """What a game said during one call."""

    reason_to_give: str = ""
    """Replaces the game's own reason for refusing the action."""
    messages: list[Message] = field(default_factory=list)
    refusal: str | None = None


_recordings: list[Recording] = []


@contextmanager
def recording(reason_to_give: str = "") -> Iterator[Recording]:
    """Divert every game's messages. Outside this block the library behaves as it always does."""
    _recordings.append(Recording(reason_to_give))
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def make_env(game_id: str, env_class: type | None = None) -> Any:
    """The unwrapped game. Our own class for a library id gets the options of that id."""
    spec = ENV_REGISTRY.get(f"{game_id}-raw")
    options = copy.deepcopy(spec.kwargs) if spec else {}
    env_class = env_class or pkgutil.resolve_name(ENV_REGISTRY[f"{game_id}-raw"].entry_point)
    return env_class(**options)


def _hook_messages(original: Callable[..., None]) -> Callable[..., None]:
    def add_observation(
        state: Any,
        message: str,
        observation_type: Any,
        from_id: int = GAME,
        to_id: int = EVERYBODY,
    ) -> None:
        if not _recordings:
            original(state, message, observation_type, from_id, to_id)
            return
        if observation_type is ta.ObservationType.PLAYER_ACTION and from_id == GAME:
            from_id = state.current_player_id  # Some of the library's games leave the sender out.
        to = None if to_id == EVERYBODY else int(to_id)
        _recordings[-1].messages.append((int(from_id), str(message), observation_type.value, to))

    return add_observation


def _hook_refusals(original: Callable[..., Any]) -> Callable[..., Any]:
    def set_invalid_move(state: Any, reason: str, *args: Any, **kwargs: Any) -> Any:
        if _recordings:
            reason = _recordings[-1].refusal = _recordings[-1].reason_to_give or str(reason)
        return original(state, reason, *args, **kwargs)

    return set_invalid_move


offline_words.install()
ta.State.add_observation = _hook_messages(ta.State.add_observation)
for _state in ta.State.__subclasses__():
    _state.set_invalid_move = _hook_refusals(_state.set_invalid_move)
