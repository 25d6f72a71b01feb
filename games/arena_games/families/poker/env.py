"""A series of hold'em hands. Of the library's game, only the options, deck and prompt are kept."""

from typing import Any

from arena_games.families.poker.hand import Hand
from arena_games.rules.messages import announce, echo, show_board
from arena_games.rules.places import rewards_by_place
from arena_games.textarena_compat import random, ta
from arena_games.textarena_compat.ta.envs.Poker.env import PokerEnv


class HoldemEnv(PokerEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.FFAMultiPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={}, player_prompt_function=self._prompt)
        self.chips: list[int] = [self.starting_chips] * num_players
        """Each seat's chips before the hand in play."""
        self.exits: dict[int, tuple[int, int]] = {}
        """For each eliminated seat, its last hand's number and its chips before that hand."""
        self.last_hand: dict[str, Any] | None = None
        self.hand_number = 0
        self.button = -1
        self._deal()
        self._move_on()

    def step(self, action: str) -> Any:
        seat, cards_seen = self.state.current_player_id, len(self.hand.board)
        if problem := self._problem(action):
            if not self.state.set_invalid_move(reason=problem):
                return self.state.step(rotate_player=False)
            announce(
                self.state, f"Player {seat} is out for invalid moves, and its chips leave the game."
            )
            self.exits[seat] = self.hand_number, 0
            self.hand.fold()
        else:
            echo(self.state, action)
            announce(self.state, f"Player {seat} {self._play(action)}.")
        if len(self.hand.board) > cards_seen and not self.hand.over:
            announce(
                self.state, f"Board after the {self.hand.street}: {', '.join(self.hand.board)}"
            )
        self._move_on()
        return self.state.step(rotate_player=False)

    def status(self, seat: int) -> str:
        if seat in self.exits:
            return "out"
        if seat in self.hand.folded:
            return "folded"
        return "active" if self.hand.stack_of(seat) else "all-in"

    def stacks(self) -> list[int]:
        stacks = self.hand.stacks
        return [0 if seat in self.exits else stacks[seat] for seat in range(len(self.chips))]

    def standings(self) -> list[float]:
        """Return rewards spaced evenly by rank. Seats that tie share the places that they cover."""
        keys = [
            self.exits.get(seat, (self.num_rounds + 1, chips))
            for seat, chips in enumerate(self.chips)
        ]
        return rewards_by_place(keys)

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            f"A bet or raise must be at least {self.big_blind}, and at least the last raise of "
            "that street, unless it puts you all-in. An amount above your stack puts you all-in.\n"
            "Players are ranked by their chips at the end, then by how long they lasted."
        )

    def _total(self, action: str) -> int | None:
        """Return the actor's total bet after a bet or raise, or None for any other action."""
        hand = self.hand
        verb, _, amount = action.strip("[]").partition(" ")
        everything = hand.stack_of(hand.actor) + hand.bets[hand.actor]
        if verb == "All-in":
            return everything
        if verb not in ("Bet", "Raise"):
            return None
        return min(int(amount) + (hand.current_bet if verb == "Raise" else 0), everything)

    def _only_calls(self, total: int) -> bool:
        """Return whether a bet of this total is just a call.

        It is if the actor has no more than a call, or nobody is left who could match more.
        """
        hand = self.hand
        covers_the_call = total >= hand.bets[hand.actor] + hand.to_call
        return covers_the_call and (hand.to_call == hand.stack_of(hand.actor) or not hand.contested)

    def _problem(self, action: str) -> str | None:
        hand, total = self.hand, self._total(action)
        if not action:
            return "No move was made."
        if action == "[Check]" and hand.to_call:
            return f"You cannot check: it costs {hand.to_call} to call."
        if total is None or self._only_calls(total):
            return None
        limits = hand.bet_limits()
        if limits is None:
            return "You cannot raise now. Call or fold."
        if total < limits[0]:
            return f"That is too little. The least is {self.wager(limits[0])}."
        return None

    def wager(self, total: int) -> str:
        """Return the action that brings the actor's bet to this total."""
        live_bet = self.hand.current_bet
        return f"[Raise {total - live_bet}]" if live_bet else f"[Bet {total}]"

    def _play(self, action: str) -> str:
        """Take a valid action, and describe it."""
        hand, total = self.hand, self._total(action)
        if action == "[Fold]":
            hand.fold()
            return "folds"
        if total is None or self._only_calls(total):
            description = f"calls {hand.to_call}" if hand.to_call else "checks"
            hand.check_or_call()
        else:
            description = f"raises to {total}" if hand.current_bet else f"bets {total}"
            hand.bet(total)
        return description

    def _move_on(self) -> None:
        # The blinds alone can put enough seats all-in to finish a hand.
        while self.hand.over:
            self._settle()
            if self.hand_number == self.num_rounds or len(self.exits) == len(self.chips) - 1:
                chips = ", ".join(f"Player {seat} {left}" for seat, left in enumerate(self.chips))
                rewards = dict(enumerate(self.standings()))
                self.state.set_game_outcome(rewards, f"Final chips: {chips}.")
                return
            self._deal()
        self.state.manually_set_current_player_id(self.hand.actor, force=True)
        show_board(self.state, self._table(), to=self.hand.actor)

    def _deal(self) -> None:
        seats = range(len(self.chips))
        clockwise = [(self.button + 1 + offset) % len(seats) for offset in seats]
        self.button, *others = (seat for seat in clockwise if seat not in self.exits)
        self.hand_number += 1
        deck = [card["rank"] + card["suit"] for card in self._create_deck()]
        random.shuffle(deck)
        self.hand = Hand(
            stacks={seat: self.chips[seat] for seat in (*others, self.button)},
            holes={seat: [deck.pop(), deck.pop()] for seat in seats},
            runout=[deck.pop() for _ in range(5)],
            blinds=(self.small_blind, self.big_blind),
        )
        small, big = self.hand.blind_seats
        announce(
            self.state,
            f"Hand {self.hand_number} of {self.num_rounds}. "
            f"Player {small} posts the small blind and Player {big} the big blind.",
        )

    def _settle(self) -> None:
        hand, seats = self.hand, range(len(self.chips))
        shown = hand.live if len(hand.live) > 1 else []
        if shown:
            cards = "".join(
                f"\nPlayer {seat}: {' '.join(hand.holes[seat])} ({hand.ranking_of(seat)})"
                for seat in shown
            )
            announce(self.state, f"Showdown on {', '.join(hand.board)}:{cards}")
        stacks = hand.stacks
        gains = [stacks.get(seat, 0) - self.chips[seat] for seat in seats]
        changes = ", ".join(f"Player {seat} {gain:+}" for seat, gain in enumerate(gains) if gain)
        announce(
            self.state, f"Result of hand {self.hand_number}: {changes or 'no chips change hands'}."
        )
        self.last_hand = {
            "board": hand.board,
            "shown": [hand.holes[seat] if seat in shown else None for seat in seats],
            "gains": gains,
        }
        for seat in seats:
            if seat not in self.exits and not stacks[seat]:
                self.exits[seat] = self.hand_number, self.chips[seat]
                announce(self.state, f"Player {seat} has no chips left and is out.")
        self.chips = self.stacks()

    def _table(self) -> str:
        hand, bets = self.hand, self.hand.bets
        posts = list(zip(("Dealer", "SB", "BB"), (self.button, *hand.blind_seats), strict=True))
        lines = [
            f"===== Hand {self.hand_number} / {self.num_rounds} - {hand.street.capitalize()} =====",
            f"Pot: {hand.pot} | Current bet: {hand.current_bet}",
            f"Visible board: [{', '.join(hand.board)}]",
        ]
        for seat, chips in enumerate(self.stacks()):
            titles = "/".join(title for title, holder in posts if holder == seat)
            name = f"P{seat} ({titles})" if titles else f"P{seat}"
            lines.append(f"{name}: {chips} chips | bet {bets.get(seat, 0)} | {self.status(seat)}")
        limits = hand.bet_limits()
        sizes = " to ".join(map(self.wager, limits)) if limits else "not possible"
        lines.append(f"Your hole: {', '.join(hand.holes[hand.actor])}")
        lines.append(f"To call: {hand.to_call} | Betting: {sizes}")
        return "\n".join(lines)
