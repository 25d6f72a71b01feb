"""Sending `textarena`'s kinds of message, for the environments that we write or correct."""

from typing import Any

from arena_games.textarena_compat import ta
from arena_games.textarena_compat.hooks import EVERYBODY


def echo(state: Any, action: str, to: int = EVERYBODY) -> None:
    state.add_observation(action, ta.ObservationType.PLAYER_ACTION, state.current_player_id, to)


def describe(state: Any, text: str, to: int = EVERYBODY) -> None:
    state.add_observation(text, ta.ObservationType.GAME_ACTION_DESCRIPTION, to_id=to)


def announce(state: Any, text: str, to: int = EVERYBODY) -> None:
    state.add_observation(text, ta.ObservationType.GAME_MESSAGE, to_id=to)


def state_rule(state: Any, text: str) -> None:
    state.add_observation(text, ta.ObservationType.PROMPT)


def show_board(state: Any, text: str, to: int = EVERYBODY) -> None:
    state.add_observation(text, ta.ObservationType.GAME_BOARD, to_id=to)


def refuse(state: Any, reason: str) -> Any:
    """End a step with an invalid move."""
    state.set_invalid_move(reason)
    return state.step()
