"""Hooks on `textarena`'s `State` methods, which keep no record of who was sent what."""

from collections.abc import Callable
from typing import Any

from arena_games.steps import GAME, MessageType
from arena_games.textarena_compat.scope import current

EVERYBODY = -1
Method = Callable[..., Any]

_PLAYER_ACTION = MessageType.PLAYER_ACTION.value


def for_states(base: Any) -> list[tuple[type, str, Method]]:
    """Return the class, method name and replacement of each hook.

    Outside a match, the replacements act as the originals do.
    """
    return [
        (base, "add_observation", _recording_messages(base.add_observation)),
        (base, "standard_resets", _copying_roles(base.standard_resets)),
        *(
            (state, "set_invalid_move", _recording_refusals(state.set_invalid_move))
            for state in base.__subclasses__()
            if "set_invalid_move" in vars(state)
        ),
    ]


def _recording_messages(original: Method) -> Method:
    def add_observation(
        state: Any,
        message: str,
        observation_type: Any,
        from_id: int = GAME,
        to_id: int = EVERYBODY,
    ) -> None:
        if (scope := current.get()) is None:
            original(state, message, observation_type, from_id, to_id)
            return
        kind = observation_type._value_  # `value` is a property, and several times as slow.
        if kind == _PLAYER_ACTION and from_id == GAME:
            from_id = state.current_player_id  # Some of the library's games leave the sender out.
        to = None if to_id == EVERYBODY else int(to_id)
        scope.messages.append((int(from_id), str(message), kind, to))

    return add_observation


def _recording_refusals(original: Method) -> Method:
    def set_invalid_move(state: Any, reason: str, *args: Any, **kwargs: Any) -> Any:
        if scope := current.get():
            reason = scope.refusal = scope.reason_to_give or str(reason)
        return original(state, reason, *args, **kwargs)

    return set_invalid_move


def _copying_roles(original: Method) -> Method:
    """Wrap `standard_resets` so that each match gets its own copy of `role_mapping`.

    The library's default is one dict, which every match would share.
    """

    def standard_resets(state: Any, *args: Any, **kwargs: Any) -> Any:
        if current.get() and kwargs.get("role_mapping") is not None:
            kwargs["role_mapping"] = dict(kwargs["role_mapping"])
        return original(state, *args, **kwargs)

    return standard_resets
