"""One running game, with random generators of its own. Tables are not thread-safe."""

import pkgutil
import random
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numpy.random import MT19937
from numpy.random.mtrand import set_bit_generator

from arena_games import catalog, replies
from arena_games.rules.base import Rules
from arena_games.steps import (
    GAME,
    NO_ACTION,
    Invalid,
    Message,
    MessageType,
    Setup,
    Step,
    View,
    Views,
    next_digest,
)
from arena_games.textarena_compat import recording


class RunningGame:
    def __init__(self, setup: Setup) -> None:
        self.game = catalog.games()[setup.game]
        if self.game.rules_version != setup.rules_version:
            raise LookupError(f"{setup.game} no longer has rules version {setup.rules_version}.")
        self.moves = 0
        self.digest = ""
        self._ending: tuple[list[float], str] | None = None
        self._generators = _Generators(setup.seed)
        rules = pkgutil.resolve_name(self.game.rules)
        rules.warm_up()
        with self._generators.in_place(), recording.recording() as heard:
            self.rules: Rules = rules(self.game)
            self.rules.horizon = setup.horizon
            self.rules.reset(setup.seats, setup.seed)
        self._opening = heard.messages

    def opening(self) -> Step:
        step = self._describe(self._opening)
        step.teams, step.roles = self.rules.teams(), self.rules.roles()
        return step

    def play(self, reply: str) -> Step:
        try:
            action = replies.read(reply, self.rules.grammar())
        except replies.NoActionError as error:
            return self.refuse(error.kind, f"{error} {self.game.move_format}")
        return self.act(action)

    def lists_as_legal(self, reply: str) -> bool:
        try:
            return replies.read(reply, self.rules.grammar()) in (self.rules.legal_moves() or ())
        except replies.NoActionError:
            return False

    def other_legal_moves(self, reply: str) -> list[str]:
        action = replies.read(reply, self.rules.grammar())
        return [move for move in self.rules.legal_moves() or () if move != action]

    def is_eliminated(self, seat: int) -> bool:
        return self.rules.is_eliminated(seat)

    def refuse(self, kind: str, reason: str) -> Step:
        """Count an invalid move against the seat on turn."""
        step = self.act(NO_ACTION, reason)
        step.invalid = kind
        return step

    def act(self, action: str, reason: str = "") -> Step:
        seat = self.rules.to_move
        messages, refusal, fatal = self.apply(action, reason)
        if refusal is not None and not fatal:
            # Type 4, because many of the stock client's wrappers drop the library's type 6.
            notice = (
                f"Player {seat} attempted an invalid move. Reason: {refusal} Please resubmit a "
                "valid move and remember to follow the game rules to avoid penalties."
            )
            messages = [
                (sender, text, kind, seat)
                for sender, text, kind, to in messages
                if to in (None, seat) and kind != MessageType.ADMIN
            ]
            messages.append((GAME, notice, MessageType.GAME_MESSAGE.value, seat))
        step = self._describe([message for message in messages if message[1]])
        step.action = action
        if refusal is None:
            step.public = any(
                (sender, kind, to) == (seat, MessageType.PLAYER_ACTION, None)
                for sender, _, kind, to in messages
            )
        else:
            step.invalid, step.why_invalid, step.fatal = Invalid.ILLEGAL, refusal, fatal
            state = self.rules.state
            step.revealing = action != NO_ACTION and self.rules.refusal_reveals(action)
            step.attempts_left = 0 if fatal else state.error_allowance - state.error_count + 1
        return step

    def apply(self, action: str, reason: str = "") -> tuple[list[Message], str | None, bool]:
        """Advance the game. Returns its messages, why it refused, and whether that was fatal."""
        if self._ending:
            raise ValueError("The game is over.")  # The library would play on, to a new winner.
        rules, state, seat = self.rules, self.rules.state, self.rules.to_move
        last_chance = state.error_count >= state.error_allowance
        with self._generators.in_place(), recording.recording(reason) as heard:
            if action == NO_ACTION:
                heard.refusal = reason
            if action == NO_ACTION and not last_chance:
                state.error_count += 1
            # A solo game scores the progress made before the invalid move.
            elif action != NO_ACTION or rules.plays_on or len(rules.seats) == 1:
                rules.step(action)
        self.moves += 1
        self.digest = next_digest(self.digest, action)
        fatal = heard.refusal is not None and (last_chance or state.done)
        if state.done:
            rewards = [float(state.rewards[each]) for each in rules.seats]
            self._ending = rewards, str(state.game_info[seat].get("reason") or "The game is over.")
        elif fatal and not rules.plays_on:
            self._ending = rules.rewards_without(seat), ""
        elif self.moves >= self.game.turn_cap:
            self._ending = rules.rewards_at_cap(), f"The cap of {self.moves} moves was reached."
        if self._ending and fatal:
            why = f"Player {seat} made too many invalid moves. {heard.refusal}"
            self._ending = self._ending[0], why
        return heard.messages, heard.refusal, fatal

    def _describe(self, messages: list[Message]) -> Step:
        to_move = None if self._ending else self.rules.to_move
        step = Step(messages, self._views(to_move), to_move, self.digest)
        if self._ending:
            step.rewards, step.reason = self._ending
        return step

    def _views(self, to_move: int | None) -> Views:
        rules = self.rules
        public = rules.view(None) | {"turn": None if rules.turn_is_secret() else to_move}
        seats: list[View] = [
            {key: value for key, value in rules.view(seat).items() if public.get(key) != value}
            for seat in rules.seats
        ]
        if to_move is not None:
            talk = rules.talk().name.lower()
            seats[to_move] |= {"turn": to_move, "legal": rules.legal_moves(), "talk": talk}
        return {"public": public, "seats": seats}


class _Generators:
    """The library draws from the global generators, so each table swaps its own state in."""

    def __init__(self, seed: int) -> None:
        self._numpy = MT19937(seed)
        self._keep(random.Random(seed).getstate())

    @contextmanager
    def in_place(self) -> Iterator[None]:
        random.setstate((self._version, tuple(self._words), self._gauss))
        set_bit_generator(self._numpy)
        try:
            yield
        finally:
            self._keep(random.getstate())

    def _keep(self, state: tuple[Any, ...]) -> None:
        self._version, words, self._gauss = state
        self._words = array("I", words)  # A tenth of the tuple's memory.


Table = RunningGame  # Its name in release 0.1.0.
