"""Our own rules of Letter Auction.

In the library a refused bid still counts, and a refused word can end the game.
"""

import re
from string import ascii_uppercase
from typing import Any

from arena_games import display as d
from arena_games import words
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, echo, refuse, show_board
from arena_games.textarena_compat import random, ta

_NO_WORD = "[no word]"
_SHORTEST_WORD = 2
"""The shortest word allowed, since the dictionary takes every single letter for a word."""


class LetterAuctionEnv(ta.Env):
    def __init__(self, starting_coins: int) -> None:
        self.starting_coins = starting_coins

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.TwoPlayerState(num_players, seed)
        self.unsold = random.sample(ascii_uppercase, len(ascii_uppercase))
        self.coins = [self.starting_coins] * 2
        self.prices: list[dict[str, int]] = [{}, {}]
        self.scores: dict[int, int] = {}
        self.bid, self.passed = 0, False
        self.state.reset({}, self._prompt)
        self._show()

    def step(self, action: str) -> Any:
        state, seat = self.state, self.state.current_player_id
        echo(state, action)
        if not self.unsold:
            return self._take_word(seat, action)
        # Whoever passes to close a sale opens the next one.
        closes = action == "[pass]" and bool(self.bid or self.passed)
        if closes:
            self._close_sale(1 - seat)
        elif action == "[pass]":
            self.passed = True
        elif (bid := re.fullmatch(r"\[bid (\d+)\]", action)) and int(bid[1]) in self.bids(seat):
            self.bid = int(bid[1])
            if self.passed:
                self._close_sale(seat)
        else:
            coins = self.coins[seat]
            return refuse(state, f"A bid must be above {self.bid} and within your {coins} coins.")
        self._show()
        return state.step(rotate_player=not closes)

    def bids(self, seat: int) -> range:
        return range(self.bid + 1, self.coins[seat] + 1)

    def _close_sale(self, buyer: int) -> None:
        letter = self.unsold.pop()
        if self.bid:
            self.prices[buyer][letter] = self.bid
            self.coins[buyer] -= self.bid
            announce(self.state, f"Player {buyer} buys '{letter}' for {self.bid}.")
        else:
            announce(self.state, f"Nobody buys '{letter}'.")
        self.bid, self.passed = 0, False

    def _take_word(self, seat: int, action: str) -> Any:
        state, prices = self.state, self.prices[seat]
        word = "" if action == _NO_WORD else action[1:-1].upper()
        if missing := sorted(set(word) - set(prices)):
            return refuse(state, f"You do not own {', '.join(missing)}. You may give {_NO_WORD}.")
        if word and (len(word) < _SHORTEST_WORD or word.lower() not in words.dictionary()):
            return refuse(state, f"{word} is not an accepted word. You may give {_NO_WORD}.")
        self.scores[seat] = sum(prices[letter] for letter in word)
        announce(state, f"Player {seat} scores {self.scores[seat]}.")
        if len(self.scores) == 2:
            first, second = self.scores[0], self.scores[1]
            reason = f"Player 0 scored {first} and Player 1 scored {second}."
            if first == second:
                state.set_draw(reason)
            else:
                state.set_winner(int(second > first), reason)
        return state.step()

    def _show(self) -> None:
        lines = []
        for seat, prices in enumerate(self.prices):
            owned = ", ".join(f"{letter}={price}" for letter, price in sorted(prices.items()))
            lines.append(f"Player {seat}: {self.coins[seat]} coins; letters: {owned or 'none'}")
        if self.unsold:
            opening = "One player has passed." if self.passed else "No bid yet."
            status = f"The bid is {self.bid}." if self.bid else opening
            lines.append(f"For sale: '{self.unsold[-1]}' ({len(self.unsold) - 1} more). {status}")
        else:
            lines.append(f"The auction has ended. Give your word, as in [dog], or {_NO_WORD}.")
        show_board(self.state, "\n".join(lines))

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"You are Player {player_id} in Letter Auction, with {self.starting_coins} coins.\n"
            "The 26 letters are sold one at a time, in random order. On your turn either raise "
            "the bid, as in [bid 2], or [pass] and give up that letter. The last bidder pays "
            "their bid and gets the letter. If both players pass, nobody gets it.\n"
            f"Then each player gives one English word of {_SHORTEST_WORD} or more letters, made "
            "only of letters they own. A letter may be used more than once, and each use scores "
            "the price paid for it. The higher score wins. Unspent coins are worth nothing."
        )


class LetterAuction(Rules):
    env_class = LetterAuctionEnv
    moves = {r"bid ?:? ?(-?\d+)(?: coins?)?": "[bid {}]", r"pass": "[pass]"}

    @classmethod
    def warm_up(cls) -> None:
        words.dictionary()

    def spell(self, text: str) -> str | None:
        if self.env.unsold:
            return super().spell(text)
        return f"[{text.lower()}]" if re.fullmatch(r"(?ai)no word|[a-z]{1,45}", text) else None

    def legal_moves(self) -> list[str] | None:
        """Return a pass and the bids, or None once a word is due.

        Finding a word is the player's task.
        """
        if not self.env.unsold:
            return None
        return ["[pass]", *(f"[bid {bid}]" for bid in self.env.bids(self.to_move))]

    def display(self, seat: int | None) -> d.Display:
        env = self.env
        owned = [
            d.cards(
                (d.item(letter, note=str(price)) for letter, price in sorted(prices.items())),
                f"Player {side}'s letters, and {env.coins[side]} coins",
            )
            for side, prices in enumerate(env.prices)
        ]
        if not env.unsold:
            return d.display(
                *owned,
                d.table(
                    ["", "Word score"],
                    ([f"Player {side}", score] for side, score in env.scores.items()),
                ),
                d.form("Give the word", "[{}]", d.text_field("A word from your letters")),
                d.form("I have no word", _NO_WORD, confirm="Give no word, and score 0"),
            )
        status = f"bid {env.bid}" if env.bid else "one pass" if env.passed else "no bid"
        bids = env.bids(self.to_move)
        return d.display(
            d.cards(
                [d.item(env.unsold[-1], "yellow", note=status, name=env.unsold[-1])],
                f"For sale, with {len(env.unsold) - 1} to come",
            ),
            *owned,
            d.form("Bid", "[bid {}]", d.number_field("Coins", bids[0], bids[-1])) if bids else None,
            picks={r"\[bid \d+\]": []},
        )
