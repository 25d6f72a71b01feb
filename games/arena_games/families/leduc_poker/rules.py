import random

from arena_games import display as d
from arena_games.rules.openspiel import OpenSpielHands
from arena_games.steps import View

_CARDS = ("J♠", "J♥", "Q♠", "Q♥", "K♠", "K♥")
_FOLD = 0


class LeducPoker(OpenSpielHands):
    spiel_name = "leduc_poker"
    unit = "chips"
    moves = {r"(check|fold)": "[{}]", r"(bet|call|raise)(?: (?:to |by )?\d{1,2})?": "[{}]"}

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Leduc Poker. The number of hands is {self.hands}, and "
            "whoever is ahead in chips after the last one wins. You both start at 0, and may go "
            "below it.\n"
            "The deck has two jacks, two queens and two kings, and is shuffled for each hand. Each "
            "player puts 1 chip in the pot and gets one private card. There is a round of betting, "
            "then one shared card is turned up, and then there is a second round. Player 0 acts "
            "first in both rounds of the odd hands, and Player 1 in those of the even hands.\n"
            "With no bet to match, [check] or [bet]. Facing one, [fold], [call] or [raise]. A bet "
            "or a raise is always 2 chips in the first round and 4 in the second, and a round has "
            "at most one bet and one raise. A round ends with a call or with two checks.\n"
            "Folding gives up the pot. At a showdown, a card that pairs the shared one wins. "
            "Otherwise the higher card wins, with the king highest, and equal ranks split the pot."
        )

    def begin_hand(self) -> None:
        super().begin_hand()
        self.stakes, self.betting = [1, 1], list[str]()

    def name_of(self, action: int) -> str:
        faces_a_bet = self.stakes[0] != self.stakes[1]
        return (("fold", "call", "raise") if faces_a_bet else ("", "check", "bet"))[action]

    def why_not(self, move: str) -> str:
        *others, last = self.listed()
        return f"You can only {', '.join(others)} or {last} now."

    def take(self, action: int) -> None:
        if self.spiel.is_chance_node():
            super().take(action)
            if self._shared():
                self.announce(f"The shared card is {self._shared()}.")
            return
        seat, name = self.to_move, self.name_of(action)
        if name in ("call", "bet", "raise"):
            self.stakes[seat] = max(self.stakes) + 2 * self.spiel.round() * (name != "call")
        super().take(action)
        self.betting.append(f"Player {seat} {name}s.")
        self.describe(f"Player {seat} {name}s. The pot is {sum(self.stakes)}.")

    def how_hand_ended(self) -> str:
        gains = self.gains()
        won = f"Player {gains.index(max(gains))} gains {max(gains)}."
        if self.spiel.history()[-1] == _FOLD:
            return f"After a fold, {won}"
        shown = "Player 0 shows {} and Player 1 shows {}".format(*map(self._card, self.seats))
        return (
            f"With {self._shared()} shared, {shown}. {won if any(gains) else 'The pot is split.'}"
        )

    def redeal(self, seat: int, rng: random.Random) -> None:
        seen, history = (self._card(seat), self._shared()), self.spiel.history()
        unseen = [number for number, card in enumerate(_CARDS) if card not in seen]
        history[self.player_of(1 - seat)] = rng.choice(unseen)
        self.replay(history)

    def board(self, seat: int) -> str:
        return (
            f"Hand {self.hand} of {self.hands}. {self.standing()}\n"
            f"Your card: {self._card(seat)}. Shared card: {self._shared() or 'not yet dealt'}.\n"
            f"You have put {self.stakes[seat]} in the pot, and your opponent "
            f"{self.stakes[1 - seat]}."
        )

    def view(self, seat: int | None) -> View:
        public = {
            "shared": self._shared(),
            "stakes": list(self.stakes),
            "betting": list(self.betting),
        }
        return super().view(seat) | public | ({} if seat is None else {"card": self._card(seat)})

    def display(self, seat: int | None) -> d.Display:
        shared = self._shared()
        cards = [d.item(shared, "" if shared else "hidden", note="Shared")]
        own = None if seat is None else d.cards([self._card(seat)], f"Player {seat}'s card")
        stakes = {} if self.state.done else {"In the pot": self.stakes}
        return d.display(
            d.tracks({"Hand": (self.hand, self.hands), "A bet or raise": 2 * self.spiel.round()}),
            d.cards(cards),
            own,
            d.scores({"Chips": self.totals} | stakes),
            d.note(" ".join(self.betting), "This hand") if self.betting else None,
            d.note(self.last_hand, "Last hand") if self.last_hand else None,
        )

    def _card(self, seat: int) -> str:
        return _CARDS[int(self.spiel.private_card(self.player_of(seat)))]

    def _shared(self) -> str:
        card: int = self.spiel.public_card()
        return _CARDS[card] if card >= 0 else ""
