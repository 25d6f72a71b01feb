from pokerkit import Hand, StandardHighHand

from arena_games import display as d
from arena_games.families.poker.hand import codes
from arena_games.families.ultimate_texas_holdem import MOST_ANTES_STAKED
from arena_games.rules.own import OwnRules, require
from arena_games.steps import View
from arena_games.textarena_compat import random

RANKS = [*map(str, range(2, 11)), "J", "Q", "K", "A"]
_MOVES = {0: ["[4x]", "[check]"], 3: ["[2x]", "[check]"], 5: ["[1x]", "[fold]"]}
"""The legal moves, by how many of the board's cards are shown."""
_BLIND_PAYS = {
    "straight": 1,
    "flush": 1.5,
    "full house": 3,
    "four of a kind": 10,
    "straight flush": 50,
    "royal flush": 500,
}


def best_hand(hole: list[str], board: list[str]) -> tuple[Hand, str]:
    """Return the best five-card hand, and its name."""
    hand = StandardHighHand.from_game(codes(hole), codes(board))
    name = hand.entry.label.value.lower()
    is_royal = name == "straight flush" and {"A", "K"} <= {card.rank.value for card in hand.cards}
    return hand, "royal flush" if is_royal else name


class UltimateTexasHoldem(OwnRules):
    moves = {r"(?:(?:play|bet|play[ _]bet)[ _])?(\d)x?(?: bet)?": "[{}x]", r"(check|fold)": "[{}]"}

    def deal(self) -> None:
        self.hands: int = self.game.options["max_turns"]
        self.start: int = self.game.options["start_chips"]
        self.ante: int = self.game.options["ante_amount"]
        self.most_staked = MOST_ANTES_STAKED * self.ante
        self.chips, self.number, self.last = self.start, 0, ""
        self.shown = 0
        self._deal_hand()

    def prompt(self, seat: int) -> str:
        pays = ", ".join(f"{name} {odds:g}" for name, odds in _BLIND_PAYS.items())
        return (
            f"You are playing {self.hands} hands of Ultimate Texas Hold'em against the dealer, "
            f"with {self.start:,} chips. Each hand you stake an ante and a blind of {self.ante}, "
            "and you and the dealer get two cards. You may make one play bet, as a multiple of "
            "the ante: [4x] before the flop, or after a [check] [2x] on the flop, or after another "
            "[1x] on the river. If you [fold] there, you lose the ante and the blind.\n"
            "The better five-card hand wins, and a tie returns every stake. The play bet pays 1 to "
            "1. So does the ante, but it is returned if the dealer has less than a pair. The blind "
            f"is lost with the hand, and on a win pays, to 1: {pays}, and otherwise nothing.\n"
            f"The game ends early if you have under {self.most_staked} chips. Your reward is your "
            f"final chips over {2 * self.start:,}, up to 1."
        )

    def legal_moves(self) -> list[str]:
        return [*_MOVES[self.shown]]

    def play(self, seat: int, action: str) -> None:
        require(action in _MOVES[self.shown], f"Choose {' or '.join(_MOVES[self.shown])} now.")
        self.echo(action)
        if action == "[check]":
            self.shown = 5 if self.shown else 3
            return
        gain, told = (
            (-2 * self.ante, "You folded.")
            if action == "[fold]"
            else self._showdown(int(action[1]))
        )
        self.chips += gain
        self.last = f"Hand {self.number}: {told} Chips: {gain:+}."
        self.announce(self.last)
        if self.number == self.hands or self.chips < self.most_staked:
            self.finish(
                [min(1, self.chips / (2 * self.start))], f"The final chips are {self.chips:,}."
            )
        else:
            self._deal_hand()

    def board(self, seat: int) -> str:
        return (
            f"Hand {self.number} of {self.hands}. Chips: {self.chips:,}. Your cards: "
            f"{' '.join(self.hole)}. Board: {' '.join(self.common[: self.shown]) or 'none yet'}."
        )

    def view(self, seat: int | None) -> View:
        board = self.common[: self.shown]
        return {"hand": [*self.hole], "board": board, "chips": self.chips, "number": self.number}

    def display(self, seat: int | None) -> d.Display:
        face_down = d.item("", "hidden")
        return d.display(
            d.tracks({"Hand": (self.number, self.hands), "Chips": self.chips}),
            d.cards([face_down] * 2, "Dealer"),
            d.cards([*self.common[: self.shown], *[face_down] * (5 - self.shown)], "Board"),
            d.cards(self.hole, "Player 0"),
            d.note(self.last) if self.last else None,
            picks={
                r"\[(\dx)\]": ["Bet {0} the ante"],
                r"\[check\]": ["Check"],
                r"\[fold\]": ["Fold"],
            },
        )

    def _deal_hand(self) -> None:
        cards = random.sample([f"{rank}{suit}" for suit in "♠♥♦♣" for rank in RANKS], 9)
        self.hole, self.dealers, self.common = cards[:2], cards[2:4], cards[4:]
        self.number, self.shown = self.number + 1, 0

    def _showdown(self, times: int) -> tuple[int, str]:
        (own, name), (other, its_name) = (
            best_hand(h, self.common) for h in (self.hole, self.dealers)
        )
        staked = self.ante * (times + (its_name != "high card"))
        won = staked + int(self.ante * _BLIND_PAYS.get(name, 0))
        told = (
            f"On {' '.join(self.common)}, your {' '.join(self.hole)} made {name}, and the dealer's "
            f"{' '.join(self.dealers)} made {its_name}."
        )
        return won if own > other else -staked - self.ante if own < other else 0, told
