"""The base of games that are played on OpenSpiel's rules. docs/openspiel.md has an example."""

import importlib
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from arena_games.engines.openspiel import load
from arena_games.rules.own import OwnRules, require
from arena_games.rules.places import rewards_by_place
from arena_games.steps import View
from arena_games.textarena_compat import random


class _PicklableState:
    """A picklable OpenSpiel state. The state's own pickle would reload its game each time."""

    def __init__(self, name: str, history: Iterable[int] = ()) -> None:
        self.name, self.state = name, load(name).new_initial_state()
        for action in history:
            self.state.apply_action(action)

    def __reduce__(self) -> tuple[Any, ...]:
        return _PicklableState, (self.name, self.state.history())

    def __deepcopy__(self, memo: dict[int, Any]) -> "_PicklableState":
        twin = object.__new__(_PicklableState)
        twin.name, twin.state = self.name, self.state.clone()
        return twin


class OpenSpielRules(OwnRules):
    """Rules in which OpenSpiel decides what is legal and who wins.

    A subclass words, reads and draws the game. A move is our text, such as [e5]. An action is one
    of OpenSpiel's numbers, and so is each roll or card, which is drawn from the match's own
    generator.
    """

    spiel_name: ClassVar[str]
    """OpenSpiel's name for the game, with any parameters. The entry's options fill its `{}`s."""

    last_move = ""
    """The last move, without its brackets."""

    @classmethod
    def warm_up(cls) -> None:
        importlib.import_module("pyspiel")

    @property
    def spiel(self) -> Any:
        """OpenSpiel's state, with every secret."""
        return self._held.state

    def name_of(self, action: int) -> str:
        """Return what players call a legal action, without brackets."""
        return str(self.spiel.action_to_string(action))

    def listed(self) -> dict[str, list[int]]:
        """Return each legal move, with the actions that make it."""
        return {f"[{self.name_of(action)}]": [action] for action in self.spiel.legal_actions()}

    def actions_for(self, move: str) -> list[int]:
        """Return the actions that make a move, or raise `IllegalMoveError`."""
        listed = self.listed()
        require(move in listed, self.why_not(move))
        return listed[move]

    def why_not(self, move: str) -> str:
        """Return what a seat is told if this move is illegal."""
        return "That move cannot be made in this position."

    def automatic(self) -> Sequence[int]:
        """Return the actions to take now without asking a seat, such as a forced pass."""
        return ()

    def take(self, action: int) -> None:
        """Apply an action of a player or of chance. Extend this to say what it did."""
        self.spiel.apply_action(action)

    def seat_of(self, player: int) -> int:
        return player

    def conclude(self) -> None:
        """End the match, now that OpenSpiel's game is over."""
        rewards = rewards_by_place(self.spiel.returns())
        self.finish(rewards, self.why_ended(rewards.index(1) if 1 in rewards else None))

    def why_ended(self, winner: int | None) -> str:
        return "The game is drawn." if winner is None else f"Player {winner} won."

    def replay(self, history: Iterable[int] = ()) -> None:
        """Replace the state with the one that these actions lead to. `redeal` needs this."""
        self._held = _PicklableState(self.spiel_name.format_map(self.game.options), history)

    def deal(self) -> None:
        self.replay()

    def reset(self, seats: int, seed: int) -> None:
        self._set_up(seats, seed)
        self._play_on()
        self._show_board()

    def legal_moves(self) -> list[str]:
        return list(self.listed())

    def play(self, seat: int, action: str) -> None:
        actions = self.actions_for(action)
        self.echo(action)
        self.last_move = action[1:-1]
        for each in actions:
            self.take(each)
        self._play_on()

    def board(self, seat: int) -> str:
        return str(self.spiel.observation_string(seat)).rstrip()

    def view(self, seat: int | None) -> View:
        if self.game.hidden:
            raise NotImplementedError(f"{self.game.id} has secrets, so it needs its own `view`.")
        return {"board": self.board(0), "last_move": self.last_move}

    def _play_on(self) -> None:
        """Roll, deal and take automatic actions until a seat must choose or the match is over."""
        while not self.state.done:
            if self.spiel.is_terminal():
                self.conclude()
            elif self.spiel.is_chance_node():
                outcomes, chances = zip(*self.spiel.chance_outcomes(), strict=True)
                self.take(random.choices(outcomes, chances)[0])
            elif actions := self.automatic():
                for action in actions:
                    self.take(action)
            else:
                self.pass_to(self.seat_of(self.spiel.current_player()))
                return


class OpenSpielHands(OpenSpielRules):
    """Rules for two seats that play several hands and take turns to begin.

    The option `hands` says how many. The higher total wins.
    """

    unit: ClassVar[str]
    """The unit of the totals, such as chips."""

    def deal(self) -> None:
        self.hands: int = self.game.options["hands"]
        self.hand, self.totals, self.last_hand = 1, [0, 0], ""
        self.begin_hand()

    def begin_hand(self) -> None:
        self.replay()

    def seat_of(self, player: int) -> int:
        return (player + self.hand - 1) % 2

    def player_of(self, seat: int) -> int:
        return self.seat_of(seat)

    def gains(self) -> list[int]:
        """Return what the ended hand adds to each seat's total."""
        return [round(self.spiel.player_return(self.player_of(seat))) for seat in self.seats]

    def how_hand_ended(self) -> str:
        """Return what everybody is told of the ended hand."""
        raise NotImplementedError

    def conclude(self) -> None:
        self.last_hand = self.how_hand_ended()
        self.totals = [sum(pair) for pair in zip(self.totals, self.gains(), strict=True)]
        self.announce(self.last_hand)
        if self.hand == self.hands:
            self.finish(rewards_by_place(self.totals), f"The last hand is over. {self.standing()}")
        else:
            self.hand += 1
            self.announce(f"Hand {self.hand} of {self.hands} is dealt.")
            self.begin_hand()

    def standing(self) -> str:
        first, second = self.totals
        return f"In {self.unit}, Player 0 has {first} and Player 1 has {second}."

    def view(self, seat: int | None) -> View:
        return {"hand": self.hand, "hands": self.hands, "totals": list(self.totals)}
