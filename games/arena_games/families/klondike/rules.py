import re

from arena_games import display as d
from arena_games.rules.own import OwnRules, require
from arena_games.steps import View
from arena_games.textarena_compat import random

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
_SUITS = "♠♥♦♣"
_IDLE_PASSES = 2
_PILES = [f"T{number}" for number in range(1, 8)]


def rank(card: str) -> int:
    return RANKS.index(card[:-1]) + 1


def _fits_on(card: str, pile: list[str]) -> bool:
    if not pile:
        return rank(card) == len(RANKS)
    return rank(pile[-1]) == rank(card) + 1 and (pile[-1][-1] in "♥♦") != (card[-1] in "♥♦")


class Klondike(OwnRules):
    moves = {"draw": "[draw]"}

    def deal(self) -> None:
        self.limit: int = self.game.options["max_turns"]
        deck = random.sample([f"{name}{suit}" for suit in _SUITS for name in RANKS], 52)
        self.down = {name: [deck.pop() for _ in range(n)] for n, name in enumerate(_PILES)}
        self.up = {name: [deck.pop()] for name in _PILES}
        self.up["W"] = []
        self.stock = deck
        self.built = dict.fromkeys(_SUITS, 0)
        self.made = self.idle_passes = 0

    def prompt(self, seat: int) -> str:
        return (
            "You are playing Klondike. Build each suit on the foundations (F), from the ace up to "
            "the king. The piles T1 to T7 are built downwards in alternating colours (♥ and ♦ are "
            "red), and only a king starts an empty one. A face-down card turns over when "
            "uncovered.\n"
            "[draw] turns one card of the stock onto the waste (W), or turns the waste back into "
            "the stock. [move W T1] moves the waste's top card. [move T3 T5] moves as much of T3 "
            "as fits on T5. [move T1 F] moves a card to its foundation.\n"
            f"The game ends after {self.limit} moves, or when you have turned the waste over twice "
            "with no other move. Your reward is the share of the cards on the foundations."
        )

    def spell(self, text: str) -> str | None:
        pattern = r"(?:move )?(w|t\d)(?: to |,? ?|-> ?)(t\d|f)(?:(?<=f)\d)?(?: (?:\d\d?|all))?"
        if moved := re.fullmatch(pattern, text.lower(), re.ASCII):
            return f"[move {moved[1].upper()} {moved[2].upper()}]"
        return super().spell(text)

    def legal_moves(self) -> list[str]:
        moves = [
            f"[move {source} {target}]"
            for source in self.up
            for target in ("F", *_PILES)
            if self._movable(source, target)
        ]
        return moves + ["[draw]"] * bool(self.stock or self.up["W"])

    def play(self, seat: int, action: str) -> None:
        require(action in self.legal_moves(), "That move cannot be made.")
        self.echo(action)
        self.made += 1
        if action == "[draw]":
            self._draw()
        else:
            self._move(*action[6:-1].split())
        built = sum(self.built.values())
        is_stuck = self.idle_passes >= _IDLE_PASSES or not self.legal_moves()
        if built == 52 or is_stuck or self.made == self.limit:
            self.finish([built / 52], f"{built} of the 52 cards reached the foundations.")

    def board(self, seat: int) -> str:
        piles = (
            f"{name}: {' '.join(['??'] * len(self.down[name]) + self.up[name]) or 'empty'}"
            for name in _PILES
        )
        return "\n".join(
            [
                f"Move {self.made + 1} of {self.limit}. The stock has {len(self.stock)} cards.",
                f"W: {' '.join(self.up['W'][-1:]) or 'empty'}",
                f"F: {' '.join(self._foundations()) or 'empty'}",
                *piles,
            ]
        )

    def view(self, seat: int | None) -> View:
        return {
            "up": {name: [*self.up[name]] for name in _PILES} | {"W": self.up["W"][-1:]},
            "down": {name: len(cards) for name, cards in self.down.items()},
            "stock": len(self.stock),
            "built": dict(self.built),
            "made": self.made,
        }

    def display(self, seat: int | None) -> d.Display:
        face_down = d.item("", "hidden")

        def pile(key: str, cards: list[str], empty: str = "") -> list[d.Item]:
            if not cards:
                return [d.item(empty, "dim", key=key, name="empty")]
            return [*cards[:-1], d.item(cards[-1], key=key)]

        stock = d.item(len(self.stock), "hidden", key="draw", name=f"{len(self.stock)} cards")
        foundations = (
            ("F", pile("F", [f"{RANKS[count - 1]}{suit}"] if count else [], suit))
            for suit, count in self.built.items()
        )
        top_row = [
            ("Stock", [stock] if self.stock else pile("draw", [], "↻")),
            ("W", pile("W", self.up["W"][-1:])),
            ("", [d.item("", "gap")]),
            *foundations,
        ]
        return d.display(
            d.tracks({"Moves": (self.made, self.limit)}),
            d.piles(top_row, "The stock to draw, or a pile and then where it goes"),
            d.piles(
                (name, [*[face_down] * len(self.down[name]), *pile(name, self.up[name])])
                for name in _PILES
            ),
            picks={r"\[move (\w+) (\w+)\]": ["{0}", "{1}"]},
        )

    def rewards_without(self, seat: int) -> list[float]:
        """Return the credit earned so far.

        No card leaves the foundations, so stopping gains nothing.
        """
        return [sum(self.built.values()) / 52]

    def _foundations(self) -> list[str]:
        return [f"{RANKS[count - 1]}{suit}" for suit, count in self.built.items() if count]

    def _movable(self, source: str, target: str) -> int:
        """Return how many cards the move would take, or 0 if it is illegal or pointless."""
        cards = self.up[source][-1:] if "W" in source or target == "F" else self.up[source]
        if target == "F":
            return sum(rank(card) == self.built[card[-1]] + 1 for card in cards)
        fitting = (
            len(cards) - n for n, card in enumerate(cards) if _fits_on(card, self.up[target])
        )
        count = next(fitting, 0)
        is_pointless = not self.up[target] and self.down.get(source) == []
        return 0 if is_pointless else count

    def _draw(self) -> None:
        if self.stock:
            self.up["W"].append(self.stock.pop())
            self.announce(f"The card is {self.up['W'][-1]}.")
        else:
            self.stock, self.up["W"] = self.up["W"][::-1], []
            self.idle_passes += 1

    def _move(self, source: str, target: str) -> None:
        count, self.idle_passes = self._movable(source, target), 0
        self.up[source], moved = self.up[source][:-count], self.up[source][-count:]
        if target == "F":
            self.built[moved[0][-1]] += 1
        else:
            self.up[target] += moved
        if not self.up[source] and self.down.get(source):
            self.up[source].append(self.down[source].pop())
