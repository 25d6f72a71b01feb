"""One hand of no-limit hold'em, refereed by `pokerkit`, in terms of seats."""

from collections.abc import Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any

from pokerkit import Automation, Mode, NoLimitTexasHoldem, StandardHighHand, State

from arena_games.textarena_compat import random

_DEALING = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}
_AUTOMATIONS = tuple(step for step in Automation if step not in _DEALING)
_SUIT_LETTERS = str.maketrans("♠♥♦♣", "shdc")
_STREETS = {0: "pre-flop", 3: "flop", 4: "turn", 5: "river"}


def _with_globals(method: Any, **names: Any) -> Any:
    """Return a copy of the method that sees `names` in place of the globals of the same names."""
    twin = FunctionType(method.__code__, method.__globals__ | names, None, method.__defaults__)
    twin.__kwdefaults__ = method.__kwdefaults__
    return twin


def _shuffled(cards: Iterable[Any]) -> list[Any]:
    random.shuffle(listed := list(cards))
    return listed


class _State(State):
    """A `pokerkit` state that shuffles with the match's generator, and allows a needless fold."""

    _setup = _with_globals(State._setup, shuffle=lambda cards: random.shuffle(cards))
    _consume_cards = _with_globals(State._consume_cards, shuffled=_shuffled)
    get_dealable_cards = _with_globals(State.get_dealable_cards, shuffled=_shuffled)
    verify_folding = _with_globals(State.verify_folding, warn=lambda *_: None)


class Hand:
    def __init__(
        self,
        stacks: Mapping[int, int],
        holes: Mapping[int, list[str]],
        runout: list[str],
        blinds: tuple[int, int],
    ) -> None:
        """Deal a hand.

        `stacks` runs clockwise and ends with the button. `runout` is the whole board.
        """
        self.order = list(stacks)
        self.holes = {seat: holes[seat] for seat in self.order}
        self.runout = runout
        self.board: list[str] = []
        self.folded: set[int] = set()
        rules = NoLimitTexasHoldem(_AUTOMATIONS, True, 0, blinds, min_bet=blinds[1])
        self._state = _State(
            automations=rules.automations,
            deck=rules.deck,
            hand_types=rules.hand_types,
            streets=rules.streets,
            betting_structure=rules.betting_structure,
            ante_trimming_status=True,
            raw_antes=0,
            raw_blinds_or_straddles=blinds,
            bring_in=0,
            raw_starting_stacks=list(stacks.values()),
            player_count=len(stacks),
            # A tournament forbids folding when a check is free, which an elimination needs.
            mode=Mode.CASH_GAME,
        )
        for seat in self.order:
            self._state.deal_hole(codes(self.holes[seat]))
        self._run_to_next_decision()

    @property
    def over(self) -> bool:
        return not self._state.status

    @property
    def actor(self) -> int:
        assert self._state.actor_index is not None
        return self.order[self._state.actor_index]

    @property
    def blind_seats(self) -> list[int]:
        """The seats of the small and the big blind. Heads-up, the button posts the small one."""
        return self.order[::-1] if len(self.order) == 2 else self.order[:2]

    @property
    def live(self) -> list[int]:
        return sorted(set(self.order) - self.folded)

    @property
    def street(self) -> str:
        return _STREETS[len(self.board)]

    @property
    def stacks(self) -> dict[int, int]:
        return dict(zip(self.order, self._state.stacks, strict=True))

    @property
    def bets(self) -> dict[int, int]:
        return dict(zip(self.order, self._state.bets, strict=True))

    @property
    def current_bet(self) -> int:
        return max(self._state.bets)

    @property
    def pot(self) -> int:
        return sum(self._state.starting_stacks) - sum(self._state.stacks)

    @property
    def to_call(self) -> int:
        return self._state.checking_or_calling_amount or 0

    @property
    def contested(self) -> bool:
        """Whether another live seat could put in more than the current bet, if the actor raised."""
        stacks, bets, others = self.stacks, self.bets, set(self.live) - {self.actor}
        return any(stacks[seat] + bets[seat] > self.current_bet for seat in others)

    def stack_of(self, seat: int) -> int:
        return self._state.stacks[self.order.index(seat)]

    def bet_limits(self) -> tuple[int, int] | None:
        """Return the least and greatest total that the actor may bet, or None if it may not."""
        least = self._state.min_completion_betting_or_raising_to_amount
        most = self._state.max_completion_betting_or_raising_to_amount
        return None if least is None or most is None else (least, most)

    def ranking_of(self, seat: int) -> str:
        best = StandardHighHand.from_game(codes(self.holes[seat]), codes(self.board))
        return best.entry.label.value.lower()

    def fold(self) -> None:
        self.folded.add(self.actor)
        self._state.fold()
        self._run_to_next_decision()

    def check_or_call(self) -> None:
        self._state.check_or_call()
        self._run_to_next_decision()

    def bet(self, total: int) -> None:
        self._state.complete_bet_or_raise_to(total)
        self._run_to_next_decision()

    def _run_to_next_decision(self) -> None:
        state = self._state
        while state.status:
            if state.actor_index is None:
                state.burn_card("??")
                dealt = len(self.board)
                self.board = self.runout[: max(dealt + 1, 3)]
                state.deal_board(codes(self.board[dealt:]))
            elif self.to_call or self.contested:
                return
            else:
                # A fold here would leave a side pot that nobody can win.
                state.check_or_call()


def codes(cards: Sequence[str]) -> str:
    return "".join(cards).replace("10", "T").translate(_SUIT_LETTERS)
