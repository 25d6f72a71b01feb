"""The base of games whose rules are wholly our own, and so need no environment class."""

from collections.abc import Sequence
from typing import Any

from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, describe, echo, show_board
from arena_games.steps import NO_ACTION
from arena_games.textarena_compat import ta


class IllegalMoveError(Exception):
    """A move is illegal, and the seat is told the message. Raise it before changing any state."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise IllegalMoveError(otherwise)


class _StateHolder(ta.Env):
    """An environment that only holds the state. It ignores `textarena`'s options for the id."""

    def __init__(self, **_: Any) -> None:
        pass

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.FFAMultiPlayerState(num_players, seed)

    def step(self, action: str) -> Any:
        raise NotImplementedError("The rules take every step themselves.")


class OwnRules(Rules):
    env_class = _StateHolder

    def deal(self) -> None:
        """Set the position up, from `self.game.options`."""
        raise NotImplementedError

    def prompt(self, seat: int) -> str:
        raise NotImplementedError

    def play(self, seat: int, action: str) -> None:
        """Play a seat's action. The same seat moves again unless this calls `pass_to`."""
        raise NotImplementedError

    def board(self, seat: int) -> str:
        """Return the whole position as text, for the seat on turn."""
        return ""

    def reset(self, seats: int, seed: int) -> None:
        self._set_up(seats, seed)
        self._show_board()

    def _set_up(self, seats: int, seed: int) -> None:
        super().reset(seats, seed)
        self.deal()
        self.state.reset({}, lambda player_id, **_: self.prompt(player_id))

    def step(self, action: str) -> None:
        try:
            require(action != NO_ACTION, "No move was given.")
            self.play(self.to_move, action)
        except IllegalMoveError as error:
            self.state.set_invalid_move(str(error))
        else:
            self._show_board()
        self.state.step(rotate_player=False)

    def pass_to(self, seat: int) -> None:
        self.state.current_player_id = seat % len(self.seats)

    def echo(self, action: str, *, privately: bool = False) -> None:
        echo(self.state, action, self.state.current_player_id if privately else -1)

    def describe(self, text: str) -> None:
        """Tell everybody what a move did, in a message that a later board makes redundant."""
        describe(self.state, text)

    def announce(self, text: str, to: int = -1) -> None:
        announce(self.state, text, to)

    def finish(self, rewards: Sequence[float], reason: str) -> None:
        self.state.set_game_outcome(dict(enumerate(rewards)), reason)

    def rewards_without(self, seat: int) -> list[float]:
        return [0.0] if len(self.seats) == 1 else super().rewards_without(seat)

    def _show_board(self) -> None:
        seat = self.to_move
        if not self.state.done and seat in self.seats and (text := self.board(seat)):
            show_board(self.state, text, seat)
