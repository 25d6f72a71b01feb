"""One match being played. It may be copied and pickled, and one thread may use it at a time."""

import copy
import logging
import pickle
import pkgutil
import random
from collections.abc import Callable
from functools import cache
from typing import Any

from arena_games import catalog, replies
from arena_games.engines import Position
from arena_games.game import Game
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.steps import (
    GAME,
    JUDGE,
    NO_ACTION,
    Invalid,
    Message,
    MessageType,
    Setup,
    Step,
    View,
    Views,
    next_digest,
    view_for,
)
from arena_games.textarena_compat import environments
from arena_games.textarena_compat.scope import Scope, current

logger = logging.getLogger(__name__)

_PLAYER_ACTION = MessageType.PLAYER_ACTION.value
_TALKS = {talk.value: talk.name.lower() for talk in Talk}
_rules_called = cache(pkgutil.resolve_name)


class RunningGame:
    def __init__(self, setup: Setup, *, whole_views: bool = True, game: Game | None = None) -> None:
        """Deal the match that the setup describes.

        Without `whole_views`, a step holds no digest, and no view but the turn's details for the
        seat on turn. `game` replaces the catalog's entry. It has the same id, and may have other
        options.
        """
        self.game = game or catalog.games()[setup.game]
        if self.game.rules_version != setup.rules_version:
            raise LookupError(f"{setup.game} no longer has rules version {setup.rules_version}.")
        self.moves = 0
        self._digest, self._undigested = "", list[str]()
        self._seats, self._last_move = setup.seats, setup.last_move
        self._valid_actions: list[tuple[int, str]] = []
        self._ending: tuple[list[float], str] | None = None
        self._whole_views, self._scope = whole_views, Scope(setup.seed)
        self._listed: tuple[list[str] | None] | None = None
        rules = _rules_called(self.game.rules)
        rules.warm_up()
        self._borrows = not environments.is_private(self.game, rules.env_class)
        self._run(self._start, rules, setup)
        self._opening = self._scope.messages

    def _start(self, rules: type[Rules], setup: Setup) -> None:
        self.rules = rules(self.game)
        self.rules.horizon = setup.horizon
        self.rules.reset(setup.seats, setup.seed)

    def _run(self, work: Callable[..., None], *args: Any) -> None:
        """Call the game's code with this match's random generators, and collect its messages."""
        token = current.set(self._scope)
        try:
            if self._borrows:
                from arena_games.textarena_compat import borrowing  # It imports the real library.

                with borrowing.globals_for(self._scope):
                    work(*args)
            else:
                work(*args)
        finally:
            current.reset(token)

    @property
    def to_move(self) -> int | None:
        return None if self._ending else self.rules.to_move

    @property
    def rewards(self) -> list[float] | None:
        return self._ending[0] if self._ending else None

    @property
    def digest(self) -> str:
        """A hash of the actions so far. It is computed only on demand, as few callers need it."""
        while self._undigested:
            self._digest = next_digest(self._digest, self._undigested.pop(0))
        return self._digest

    @property
    def has_drawn(self) -> bool:
        """Whether the match has drawn a random number since it was dealt or reseeded."""
        return self._scope.has_drawn

    def position(self) -> Position:
        """Return what the seat on turn knows, for an engine. It is valid until the next move."""
        seat, hidden, pickled = self.rules.to_move, self.game.hidden, cache(self._pickled)

        def imagine(rng: random.Random) -> RunningGame:
            twin = _unpickled(pickled(), self.game, rng.getrandbits(53))
            twin._run(twin.rules.redeal, seat, rng)
            return twin

        return Position(
            game=self.game,
            seat=seat,
            view=self.view(seat, with_display=False),
            earlier_actions=[move for by, move in self._valid_actions if by == seat or not hidden],
            imagine=imagine,
        )

    def clone(self) -> "RunningGame":
        """Return a copy with the same luck to come. It costs no more late in a match than early."""
        lists = self._valid_actions, self._undigested, self._opening
        return copy.deepcopy(self, {id(each): list(each) for each in lists})

    def with_other_luck(self, seed: int) -> "RunningGame":
        """Return a copy that keeps every secret, but whose dice from now on follow this seed."""
        twin = _unpickled(self._pickled(), self.game, seed)
        twin._valid_actions = list(self._valid_actions)
        return twin

    def _pickled(self) -> bytes:
        """Pickle the state needed to play on.

        Unpickling is several times as fast as a deep copy.
        """
        twin = copy.copy(self)
        twin.rules = copy.copy(self.rules)
        twin._opening, twin._valid_actions, twin._whole_views, twin._listed = [], [], False, None
        twin._undigested = []
        del twin.game, twin.rules.game, twin._scope
        return pickle.dumps(twin)

    def legal_moves(self) -> list[str] | None:
        if self._listed is None:
            self._listed = (self.rules.legal_moves(),)
        return self._listed[0]

    def view(self, seat: int, *, with_display: bool = True) -> View:
        views = self._views(self.to_move)
        return view_for(seat, self._displayed(views) if with_display else views)

    def opening(self) -> Step:
        step = self._describe(self._opening)
        step.teams, step.roles = self.rules.teams(), self.rules.roles()
        return step

    def play(self, reply: str, literal: bool = False) -> Step:
        """Read the action in a reply, play it, and return the step.

        A `literal` reply comes from a page's form, and all of its speech is kept.
        """
        if self.game.judging and self.rules.to_move == JUDGE:
            return self.act(reply)  # A verdict, which nobody has to read a move out of.
        if not self._ending and (legal := self.legal_moves()):
            if reply in legal:
                return self.act(reply)  # A listed move reads as itself, which `conformance` checks.
            if (move := replies.lone_move(reply)) in legal and self.rules.talk() is Talk.NONE:
                return self.act(move)
        read = replies.read_literally if literal else replies.read
        try:
            action = read(reply, self.rules.grammar())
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
        messages, refusal, fatal = self._apply(seat, action, reason)
        if refusal is not None and not fatal:
            # A GAME_MESSAGE, because many of the stock client's wrappers drop ADMIN messages.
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
        said, is_public = [], False
        for message in messages:
            sender, text, kind, to = message
            if text:
                said.append(message)
            if kind == _PLAYER_ACTION and sender == seat and to is None:
                is_public = True
        step = self._describe(said)
        step.action = action
        if refusal is None:
            step.public = is_public
        else:
            step.invalid, step.why_invalid, step.fatal = Invalid.ILLEGAL, refusal, fatal
            state = self.rules.state
            step.revealing = action != NO_ACTION and self.rules.refusal_reveals(action)
            step.attempts_left = 0 if fatal else state.error_allowance - state.error_count + 1
        return step

    def apply(self, action: str, reason: str = "") -> tuple[list[Message], str | None, bool]:
        """Advance the game, and return its messages, any refusal, and whether that was fatal."""
        return self._apply(self.rules.to_move, action, reason)

    def _apply(self, seat: int, action: str, reason: str) -> tuple[list[Message], str | None, bool]:
        if self._ending:
            raise ValueError("The game is over.")  # The library would play on, to a new winner.
        rules, state = self.rules, self.rules.state
        last_chance = state.error_count >= state.error_allowance
        heard, self._listed = self._scope, None
        heard.messages, heard.reason_to_give = [], reason
        heard.refusal = reason if action == NO_ACTION else None
        if action == NO_ACTION and not last_chance:
            state.error_count += 1
        # A solo game scores the progress made before the invalid move.
        elif action != NO_ACTION or rules.plays_on or len(rules.seats) == 1:
            self._run(rules.step, action)
        self.moves += 1
        if heard.refusal is None:
            self._valid_actions.append((seat, action))
        self._undigested.append(action)
        fatal = heard.refusal is not None and (last_chance or state.done)
        if state.done:
            rewards = [float(state.rewards[each]) for each in rules.seats]
            told = state.game_info[0 if seat == JUDGE else seat]
            self._ending = rewards, str(told.get("reason") or "The game is over.")
        elif fatal and not rules.plays_on:
            self._ending = rules.rewards_without(seat), ""
        elif self.moves >= self.game.turn_cap:
            self._ending = rules.rewards_at_cap(), f"The cap of {self.moves} moves was reached."
        elif self.moves == self._last_move:
            self._ending = [0.0 for _ in rules.seats], "Only this one move was asked for."
        if self._ending and fatal:
            why = f"Player {seat} made too many invalid moves. {heard.refusal}"
            self._ending = self._ending[0], why
        return heard.messages, heard.refusal, fatal

    def _describe(self, messages: list[Message]) -> Step:
        to_move = None if self._ending else self.rules.to_move
        if self._whole_views:
            step = Step(messages, self._displayed(self._views(to_move)), to_move, self.digest)
        else:
            unseen: list[View] = [{}] * self._seats
            step = Step(messages, self._with_turn(to_move, {}, unseen), to_move, "")
        if self._ending:
            step.rewards, step.reason = self._ending
        return step

    def _views(self, to_move: int | None) -> Views:
        rules = self.rules
        public = rules.view(None) | {"turn": None if rules.turn_is_secret() else to_move}
        seats = [
            {key: value for key, value in rules.view(seat).items() if public.get(key) != value}
            for seat in rules.seats
        ]
        return self._with_turn(to_move, public, seats)

    def _with_turn(self, to_move: int | None, public: View, seats: list[View]) -> Views:
        """Return these views, with what the seat on turn may do or what the judges are asked."""
        if to_move == JUDGE:
            public = public | {"turn": None, "judging": True}
            return {"public": public, "seats": seats, "question": self.rules.question()}
        if to_move is not None:
            talk = _TALKS[self.rules.talk()._value_]
            turn = {"turn": to_move, "legal": self.legal_moves(), "talk": talk}
            seats[to_move] = seats[to_move] | turn if seats[to_move] else turn
        return {"public": public, "seats": seats}

    def _displayed(self, views: Views) -> Views:
        try:
            if (public := self.rules.display(None)) is not None:
                own = map(self.rules.display, self.rules.seats)
                views["displays"] = [public, *(None if each == public else each for each in own)]
        except Exception:  # A mistake in how a game looks must not cost anybody the match.
            logger.exception("The display of %s failed, so it is shown as text.", self.game.id)
        return views


def _unpickled(pickled: bytes, game: Game, seed: int) -> RunningGame:
    twin: RunningGame = pickle.loads(pickled)
    twin.game = twin.rules.game = game
    twin._scope = Scope(seed)
    return twin
