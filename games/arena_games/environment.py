"""A game to train on, with the site's rules, prompts and reading of replies."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from arena_games import bots, catalog, engines, judging, prompts, reviews, seeds
from arena_games.engines import Position
from arena_games.model_reply import verdict_on
from arena_games.prompts import ChatMessage, Format, SeatHistory
from arena_games.replies import MAX_REPLY_LENGTH
from arena_games.running_game import RunningGame
from arena_games.steps import CRASHED, JUDGE, Invalid, Setup, Step, View

Opponent = str | Callable[[str], str]
"""An opponent: a bot's name, or a function from a prompt to a reply."""

Judge = Callable[[str], str]
"""A judge: a function from a prompt to a reply."""

SEEDS = range(2**63)


class Environment:
    """A game with the interface of a `textarena` environment. One thread may use it at a time."""

    def __init__(
        self,
        game: str,
        *,
        opponent: Opponent | Mapping[int, Opponent] | None = None,
        seat: int = 0,
        prompt: Format = "compact",
        legal_moves: bool = True,
        template: str = "",
        system_prompt: str = prompts.DEFAULT_SYSTEM_PROMPT,
        judge: Judge | Sequence[Judge] = (),
        **options: Any,
    ) -> None:
        """Create the environment for a game. Call `reset` to deal a match.

        A single `opponent` plays every seat but `seat`. A mapping plays just the seats it names.

        `options` are the game's own, such as the piles of Nim.
        """
        self.game = catalog.find(game).with_options(options)
        self._judges = [judge] if callable(judge) else list(judge)
        if self.game.judged and not self._judges:
            raise ValueError(f"{self.game.id} needs a judge. Pass judge=, a function of a prompt.")
        self._style = prompts.Style(prompt, legal_moves, template, system_prompt)
        self._opponent, self._own_seat = opponent, seat
        self._running: RunningGame | None = None
        for each in (
            opponent.values() if isinstance(opponent, Mapping) else filter(None, [opponent])
        ):
            if not callable(each):
                self.require_bot(each)

    def reset(
        self, num_players: int | None = None, seed: int | None = None, *, seat: int | None = None
    ) -> None:
        """Deal a new match. Opponents play until it is the caller's turn."""
        game = self.game
        self.num_players = game.seats if num_players is None else num_players
        self.seed = seeds.for_training() if seed is None else int(seed)
        if self.num_players not in game.sizes:
            sizes = ", ".join(map(str, game.sizes))
            raise ValueError(f"{game.id} takes {sizes} players, not {self.num_players}.")
        if self.seed not in SEEDS:
            raise ValueError(f"A seed must be from 0 to {SEEDS[-1]}.")
        self._opponents = self._seat_opponents(self._own_seat if seat is None else seat)
        self._running = self._deal()
        self._histories = [SeatHistory(game, each) for each in range(self.num_players)]
        self._actions: list[str] = []
        self.votes: list[judging.Vote] = []
        """The judges' votes in this match so far."""
        self._at_fault = frozenset[int]()
        self._told_of_end = False
        self._seat = self.own_seats[0] if self._opponents else 0
        self._opening = self._running.opening()
        self._take(self._opening, None, "")
        self._let_opponents_play()

    @property
    def done(self) -> bool:
        self._match()
        return self._last.to_move is None

    @property
    def seat(self) -> int:
        """The seat on turn. After the end, the caller's seat that was on turn last."""
        self._match()
        return self._seat

    @property
    def own_seats(self) -> list[int]:
        """The seats that the caller plays, because no opponent does."""
        return [seat for seat in range(self.num_players) if seat not in self._opponents]

    @property
    def roles(self) -> list[str]:
        """Each seat's role, such as Mafia or else "Player 0". It may be a secret of the game."""
        self._match()
        return [role or f"Player {seat}" for seat, role in enumerate(self._opening.roles)]

    @property
    def teams(self) -> list[int]:
        """Each seat's team. It may be a secret of the game."""
        self._match()
        return list(self._opening.teams)

    @property
    def actions(self) -> list[str]:
        """Every seat's actions so far, invalid ones included. With the seed, they fix the match."""
        self._match()
        return list(self._actions)

    @property
    def state(self) -> Any:
        """The `textarena` state, for that library's wrappers. It holds every secret of the game."""
        return self._match().rules.state

    def get_observation(self) -> tuple[int, str]:
        """Return the seat on turn and its prompt.

        In the `chat` format, the prompt is only the newest message.
        """
        history = self._history(None)
        return history.seat, prompts.latest_request(history, self._style)

    def get_messages(self, seat: int | None = None) -> list[ChatMessage]:
        """Return the messages that the site would send a model now, with the system prompt."""
        return prompts.build(self._history(seat), self._style)

    def legal_moves(self) -> list[str] | None:
        """Return the legal moves, or None if they cannot be listed, as on a turn of speech."""
        listed = [] if self.done else self._match().legal_moves()
        return None if listed is None else list(listed)

    def view(self, seat: int | None = None) -> View:
        """Return what a seat knows, as the plain data that a bot sees."""
        return self._match().view(self.seat if seat is None else seat)

    def bot_reply(self, bot: str, seed: int | None = None) -> str:
        """Return the reply that a bot or level would send now. `seed` defaults to the match's."""
        self.require_bot(bot)
        seed = self.seed if seed is None else seed
        return bots.play(self._position(), bot, seed, self._match().moves)

    def require_bot(self, bot: str) -> None:
        """Raise `ValueError`, listing the available bots, unless this bot can play the game."""
        if bot not in (offered := bots.policies(self.game)):
            known = f"Its bots: {', '.join(offered) or 'none'}."
            why = f"{self.game.id} has no {bot!r} bot. {known} {bots.why_levels_are_off(self.game)}"
            raise ValueError(why.strip())

    def grades(self) -> dict[str, float] | None:
        """Return each listed move's regret (0 for the best), or None if the turn is not graded."""
        grader = engines.grader_of(self.game)
        if grader and not grader.is_installed():
            raise RuntimeError(f"Grading needs {grader.needs}. {grader.how_to_install}")
        return reviews.regrets(self._position())

    def step(self, action: str) -> tuple[bool, dict[str, Any]]:
        """Play a whole reply, reasoning and all. Returns whether the match is over, and info.

        A `Reply` that was cut off or refused is an invalid move, whatever its text.
        """
        if not isinstance(action, str):
            raise TypeError(f"A reply must be text, not {type(action).__name__}.")
        self._match()
        if (on_turn := self._last.to_move) == JUDGE:
            raise RuntimeError("The judge failed, so this match cannot go on. Call reset().")
        if on_turn is not None:
            step = self._play(action)
            if self._opponents or self._judges:
                self._let_opponents_play()
            invalid, why = (str(step.invalid), step.why_invalid) if step.invalid else (None, None)
            info = {"action": step.action, "invalid": invalid, "why_invalid": why}
        elif self._told_of_end:
            raise ValueError("The match is over. Call reset() for another.")
        else:  # An opponent lost before the caller's first turn.
            info = {"action": "", "invalid": None, "why_invalid": None}
        if self._last.to_move is None:
            self._told_of_end, info["reason"] = True, self._last.reason
        return self._told_of_end, info

    def close(self) -> tuple[dict[int, float] | None, dict[int, dict[str, Any]]]:
        """Return each seat's reward (None until the match is over), and facts about each seat."""
        roles, rewards = self._match().rules.roles(), self._last.rewards
        return None if rewards is None else dict(enumerate(rewards)), {
            seat: {
                "role": roles[seat] or f"Player {seat}",
                "invalid_move": seat in self._at_fault,
                "turn_count": len(history.turns) - 1,
                "reason": self._last.reason,
            }
            for seat, history in enumerate(self._histories)
        }

    def clone(self) -> Self:
        """Return an independent copy of the match, with the same luck to come.

        Opponents are shared with the copy.
        """
        twin = copy.copy(self)
        if self._running:
            twin._running, twin._actions = self._running.clone(), list(self._actions)
            twin.votes = list(self.votes)
            twin._histories = [history.copy() for history in self._histories]
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def _match(self) -> RunningGame:
        if self._running is None:
            raise RuntimeError("Call reset() first.")
        return self._running

    def _position(self) -> Position:
        if self.done:
            raise ValueError("The match is over. Call reset() for another.")
        return self._match().position()

    def _history(self, seat: int | None) -> SeatHistory:
        self._match()
        return self._histories[self._seat if seat is None else seat]

    def _seat_opponents(self, own_seat: int) -> Mapping[int, Opponent]:
        seats = range(self.num_players)
        if not self._opponent:
            return {}
        if isinstance(self._opponent, Mapping):
            if not self._opponent.keys() < set(seats):
                raise ValueError(f"Opponents must take some, but not all, of seats {[*seats]}.")
            return self._opponent
        if own_seat not in seats:
            raise ValueError(f"seat must be one of {[*seats]}.")
        return {seat: self._opponent for seat in seats if seat != own_seat}

    def _deal(self) -> RunningGame:
        setup = Setup(self.game.id, self.game.rules_version, self.seed, self.num_players)
        return RunningGame(setup, whole_views=bool(self.game.prompting.facts), game=self.game)

    def _let_opponents_play(self) -> None:
        while (seat := self._last.to_move) in self._opponents or seat == JUDGE:
            if seat is None or seat == JUDGE:
                self._play(self._verdict())
                continue
            opponent = self._opponents[seat]
            if isinstance(opponent, str):
                self._play(self.bot_reply(opponent))
            else:
                self._play(self._ask(opponent, seat))

    def _ask(self, opponent: Callable[[str], str], seat: int) -> str:
        """Return the reply of an opponent that is a function.

        During the call, the environment's methods answer for the opponent's seat.
        """
        own, self._seat = self._seat, seat
        try:
            reply = opponent(prompts.as_one_text(self.get_messages()))
        finally:
            self._seat = own
        if not isinstance(reply, str):
            raise TypeError(f"An opponent's reply must be text, not {type(reply).__name__}.")
        return reply

    def _verdict(self) -> str:
        def asking(judge: Judge) -> judging.Ask:
            def ask(messages: list[ChatMessage]) -> str:
                answer = judge(prompts.as_one_text(messages))
                return "" if verdict_on(answer) else answer

            return ask

        panel = {f"judge {number}": asking(each) for number, each in enumerate(self._judges, 1)}
        votes = judging.poll(self._last.views["question"], panel)
        self.votes += votes
        return judging.action_of(vote.answer for vote in votes)

    def _play(self, reply: str) -> Step:
        seat, verdict, reply = self._last.to_move, verdict_on(reply), reply[-MAX_REPLY_LENGTH:]
        try:
            step = self._match().refuse(*verdict) if verdict else self._match().play(reply)
        except Exception:
            # As on the site, a game that fails on a reply is rebuilt, and the reply is invalid.
            self._running = self._deal()
            for action in self._actions:
                self._running.apply(action)
            if verdict or self._running.lists_as_legal(reply):
                raise
            step = self._running.refuse(Invalid.ILLEGAL, CRASHED)
        self._actions.append(step.action)
        if step.fatal and seat is not None:
            self._at_fault |= {seat}
        self._take(step, seat, reply)
        return step

    def _take(self, step: Step, mover: int | None, reply: str) -> None:
        self._last = step
        for history in self._histories:
            history.add(step, mover, reply)
        if (seat := step.to_move) is not None and seat != JUDGE and seat not in self._opponents:
            self._seat = seat
