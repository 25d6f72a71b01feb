import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

from arena_games import display as d
from arena_games.families.gin_rummy import cards
from arena_games.families.gin_rummy.cards import DRAW_STOCK, DRAW_UPCARD, KNOCK, NAMES, PASS, named
from arena_games.rules.openspiel import OpenSpielHands
from arena_games.steps import View

_HAND = 10
_PLAIN_MOVES = {DRAW_UPCARD: "[draw upcard]", DRAW_STOCK: "[draw stock]", PASS: "[pass]"}
_WITH_A_CARD = re.compile(
    r"(?:(discard|knock|gin)(?:,? (?:and |with |by )?(?:discard(?:ing)?)?)?:? ?)?(?:the )?"
    r"(10|[2-9atjqk]|ace|jack|queen|king) ?(?:of )?([scdh♠♣♦♥])(?:pades|lubs|iamonds|earts)?\ufe0f?"
)
_SUIT_LETTERS = {sign: letter for letter, sign in cards.SUITS.items()}
_PICKS = {r"\[discard (\w+)\]": ["{0}", "Discard"], r"\[knock (\w+)\]": ["{0}", "Knock"]}


class GinRummy(OpenSpielHands):
    """Gin Rummy, in which a knock and its discard are one move.

    The melds and lay-offs that follow are automatic.
    """

    spiel_name = "gin_rummy"
    unit = "points"
    moves = {
        r"(?:(?:draw|take|pick up) )?(?:from )?(?:the )?(?:up ?card|discard pile)": "[draw upcard]",
        r"(?:draw|take) (?:from )?(?:the )?discard": "[draw upcard]",
        r"draw|(?:(?:draw|take) )?(?:from )?(?:the )?(?:stock|deck)(?: ?pile)?": "[draw stock]",
        r"(pass|knock)": "[{}]",
    }

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Gin Rummy. The number of hands is {self.hands}, and the "
            "higher total of points wins. Player 0 begins the odd hands, and Player 1 the even.\n"
            "You hold ten cards, written as As, 7h, 10d or Kc. A meld is three or four cards of "
            "one rank, or a run of three or more in one suit, with the ace low. A card may be in "
            "only one meld. The rest is deadwood: an ace counts 1, a court card 10, and any other "
            "its number.\n"
            "A turn is two moves. First [draw stock], or take the top discard with [draw upcard]. "
            "Then discard, as in [discard 7h]. At the start of a hand, each player in turn may "
            "take the upcard or [pass]. If both pass, the first draws from the stock.\n"
            "If your discard leaves deadwood of 10 or less, you may end the hand by knocking with "
            "it, as in [knock 7h]. Both hands are then melded for the least deadwood, and your "
            "opponent's spare cards are laid off on your melds where they fit. If you have less "
            "deadwood, you score the difference. If you have more, your opponent scores the "
            "difference and 25. If it is equal, nobody scores. Knocking with no deadwood is gin: "
            "nothing is laid off, and you score your opponent's deadwood and 25.\n"
            "When a discard leaves two cards in the stock, the next player may only [pass] or "
            "knock, which takes the upcard first. Nobody scores after that pass, or if both "
            "players in turn discard the upcard that they took, or when an upcard is drawn for the "
            "50th time after the opening offer."
        )

    def spell(self, text: str) -> str | None:
        if not (found := _WITH_A_CARD.fullmatch(text.lower())):
            return super().spell(text)
        verb, rank, suit = found.groups("discard")
        card = ("10" if rank in ("10", "t") else rank[0].upper()) + _SUIT_LETTERS.get(suit, suit)
        return f"[{'discard' if verb == 'discard' else 'knock'} {card}]"

    def begin_hand(self) -> None:
        super().begin_hand()
        self.taken: list[list[int]] = [[], []]
        """The upcards that each seat took and still holds."""
        self.shown: list[list[int]] = [[], []]
        """Each seat's cards when they were melded, without any that were laid off."""

    def listed(self) -> dict[str, list[int]]:
        moves: dict[str, list[int]] = {}
        for action in self.spiel.legal_actions():
            if action == KNOCK:
                discards = self.spiel.child(KNOCK).legal_actions()
                moves |= {f"[knock {NAMES[card]}]": [KNOCK, card] for card in discards}
            else:
                moves[_PLAIN_MOVES.get(action) or f"[discard {NAMES[action]}]"] = [action]
        return moves

    def why_not(self, move: str) -> str:
        if self._phase() != "DISCARD" and not (self._phase() == "WALL" and "knock" in move):
            return f"You can only answer {' or '.join(self.listed())} now."
        if "knock" in move:
            return "To knock, name a discard that leaves deadwood of 10 or less, as in [knock 7h]."
        return "You must discard one of your cards, as in [discard 7h]."

    def automatic(self) -> Sequence[int]:
        state, phase = self.spiel, self._phase()
        if phase not in ("KNOCK", "LAYOFF"):
            return [DRAW_STOCK] if state.legal_actions() == [DRAW_STOCK] else ()
        seat = self.seat_of(state.current_player())
        hand, actions = self._cards(seat), list[int]()
        if phase == "LAYOFF" and not state.finished_layoffs():
            laid = min(_lay_offs(state), key=lambda off: cards.deadwood({*hand} - {*off}))
            hand, actions = [card for card in hand if card not in laid], [*laid, PASS]
        self.shown[seat] = hand
        return actions + cards.laying(hand)

    def take(self, action: int) -> None:
        state, phase = self.spiel, self._phase()
        seat, upcard = self.seat_of(state.current_player()), state.upcard()
        is_dealt, held = state.stock_size() < len(NAMES) - 2 * _HAND, state.hands()
        super().take(action)
        if phase == "DEAL" and is_dealt:
            drawer = self.seat_of(state.current_player())
            self.announce(f"You drew {NAMES[action]}.", drawer)
        elif phase == "DEAL" and state.upcard() is not None:
            self.announce(f"The first upcard is {NAMES[action]}.")
        elif action == DRAW_STOCK:
            self.describe(f"Player {seat} draws from the stock.")
        elif action == DRAW_UPCARD or (phase, action) == ("WALL", KNOCK):
            self.taken[seat].append(upcard)
            self.describe(f"Player {seat} takes {NAMES[upcard]}.")
        elif phase == "KNOCK" and len(held[self.player_of(seat)]) > _HAND:
            self.describe(f"Player {seat} knocks, and discards {NAMES[action]}.")
        elif phase == "DISCARD" and action in self.taken[seat]:
            self.taken[seat].remove(action)

    def gains(self) -> list[int]:
        return [max(0, gain) for gain in super().gains()]

    def how_hand_ended(self) -> str:
        if not any(knocked := self.spiel.knocked()):
            return "Nobody knocked, so nobody scores."
        knocker, gains = self.seat_of(knocked.index(True)), self.gains()
        lines = [f"Player {n} shows {_in_melds(self.shown[n])}" for n in (knocker, 1 - knocker)]
        if laid := self.spiel.layoffs():
            lines.append(f"Player {1 - knocker} lays off {named(laid)}.")
        if not any(gains):
            return "\n".join([*lines, "The deadwood is equal, so nobody scores."])
        winner = gains.index(max(gains))
        is_gin = not cards.deadwood(self.shown[knocker])
        how = "gin" if is_gin else "the knock" if winner == knocker else "an undercut"
        return "\n".join([*lines, f"Player {winner} scores {gains[winner]} for {how}."])

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Redeal the opponent's hand, keeping the cards that it has shown and drawing the rest."""
        other, history = self.player_of(1 - seat), self.spiel.history()
        unknown, seen = list(range(other * _HAND, (other + 1) * _HAND)), set[int]()
        turns = self.spiel.full_history()
        for at, turn in enumerate(turns):
            if turn.player == other and turn.action == DRAW_STOCK:
                unknown.append(at + 1)
            elif turn.action < len(NAMES) and at not in unknown:
                if turn.player == other and turn.action not in seen:
                    history[unknown.pop(0)] = turn.action
                seen.add(turn.action)
        unseen = [card for card in range(len(NAMES)) if card not in seen]
        for at, card in zip(unknown, rng.sample(unseen, len(unknown)), strict=True):
            history[at] = card
        self.replay(history)

    def board(self, seat: int) -> str:
        view = self.view(seat)
        return (
            f"Hand {self.hand} of {self.hands}. {self.standing()}\n"
            f"Cards in the stock: {view['stock']}. Upcard: {view['upcard'] or 'none'}. Earlier "
            f"discards: {named(self.spiel.discard_pile())}.\n"
            f"Upcards that your opponent took and still holds: {named(self.taken[1 - seat])}.\n"
            f"You hold {_in_melds(self._cards(seat))}"
        )

    def view(self, seat: int | None) -> View:
        upcard = self.spiel.upcard()
        public = {
            "stock": self.spiel.stock_size(),
            "upcard": "" if upcard is None else NAMES[upcard],
            "discards": [NAMES[card] for card in self.spiel.discard_pile()],
            "taken": [[NAMES[card] for card in each] for each in self.taken],
            "last_move": self.last_move,
        }
        own = {} if seat is None else {"cards": [NAMES[card] for card in self._cards(seat)]}
        return super().view(seat) | public | own

    def display(self, seat: int | None) -> d.Display:
        state, upcard = self.spiel, self.spiel.upcard()
        scores = d.scores({"Points": self.totals})
        last_hand = d.note(self.last_hand, "Last hand") if self.last_hand else None
        if self.state.done:
            return d.display(last_hand, scores)
        piles = [d.item(state.stock_size(), "hidden", key="draw stock", note="Stock")]
        if upcard is not None:
            key = NAMES[upcard] if self._phase() == "WALL" else "draw upcard"
            piles.append(d.item(cards.face(upcard), key=key, note="Upcard"))
        seen = {"Earlier discards": state.discard_pile()}
        seen |= {f"Upcards in Player {n}'s hand": self.taken[n] for n in self.seats if n != seat}
        return d.display(
            d.tracks({"Hand": (self.hand, self.hands)}),
            last_hand,
            scores,
            *(
                d.note(" ".join(map(cards.face, each)), title)
                for title, each in seen.items()
                if each
            ),
            d.cards(piles),
            None if seat is None else self._hand_part(seat),
            picks=_PICKS,
        )

    def _hand_part(self, seat: int) -> d.Part:
        hand = self._cards(seat)
        melds, loose = cards.arranged(hand)
        notes = {card: f"Meld {n}" for n, meld in enumerate(melds, 1) for card in meld}
        notes |= dict.fromkeys(loose, "")
        for drawn in self.spiel.hands()[self.player_of(seat)][_HAND:]:
            notes[drawn] = f"{notes[drawn]}\nNew".strip()
        items = (d.item(cards.face(card), key=NAMES[card], note=n) for card, n in notes.items())
        return d.cards(items, f"Player {seat}'s hand, with deadwood of {cards.deadwood(hand)}")

    def _cards(self, seat: int) -> list[int]:
        return sorted(self.spiel.hands()[self.player_of(seat)])

    def _phase(self) -> str:
        return str(self.spiel.current_phase().name)


def _lay_offs(state: Any) -> Iterator[tuple[int, ...]]:
    """Yield each set of cards that can be laid off, once, in an order that is legal."""
    seen = set[frozenset[int]]()
    waiting: list[tuple[Any, tuple[int, ...]]] = [(state, ())]
    for now, so_far in waiting:
        yield so_far
        for card in now.legal_actions():
            if card != PASS and (more := frozenset((*so_far, card))) not in seen:
                seen.add(more)
                waiting.append((now.child(card), (*so_far, card)))


def _in_melds(hand: list[int]) -> str:
    melds, loose = cards.arranged(hand)
    melded = ", ".join(map(named, melds)) or "none"
    return f"melds: {melded}. Deadwood: {named(loose)}, which counts {cards.deadwood(hand)}."
