import random
import re
from collections import Counter
from collections.abc import Sequence

from arena_games import display as d
from arena_games.families.hanabi import partner
from arena_games.families.hanabi.partner import COLOURS, COPIES
from arena_games.rules.openspiel import OpenSpielRules
from arena_games.steps import View

_YOU, _PARTNER = 0, 1
_HAND, _TOKENS, _LIVES, _PERFECT = 5, 8, 3, 25
_CARDS = [colour + rank for colour in COLOURS for rank in COPIES]
"""The distinct cards, in the order of OpenSpiel's chance actions."""
_SIGNS = [*COLOURS, *COPIES]
_MOVES = [
    *(f"{verb} {place}" for verb in ("discard", "play") for place in range(1, _HAND + 1)),
    *(f"hint {COLOURS.get(sign, sign)}" for sign in _SIGNS),
]
"""The names of the moves, in the order of OpenSpiel's actions."""
_HELD = re.compile(r"(\w\w) \|\| (\w\w)\|([A-Z]+)(\d+)")
_HINT = r"(?:hint|clue|tell|reveal):? (?:partner )?(?:(?:colou?r|rank|number) )?"
_PICKS = {r"\[play (\d)\]": ["card {0}", "Play"], r"\[discard (\d)\]": ["card {0}", "Discard"]}


class Hanabi(OpenSpielRules):
    """Hanabi for one seat, which is OpenSpiel's first player. The partner's moves are automatic."""

    spiel_name = "hanabi(players=2)"
    moves = {
        r"(play|discard):? ?(?:card |slot |position )?#?(\d{1,2})": "[{} {}]",
        rf"{_HINT}(\d)s?": "[hint {}]",
    } | {rf"{_HINT}(?:{sign}|{colour}s?)": f"[hint {colour}]" for sign, colour in COLOURS.items()}

    pointed_at = 0
    """The place of the newest card that the last move's hint touched, if it was a hint."""
    news = ""
    """What the last two moves did."""

    def prompt(self, seat: int) -> str:
        assert self.game.par is not None
        return (
            "You are playing Hanabi with a partner. Together you build five fireworks, red (R), "
            "yellow (Y), green (G), white (W) and blue (B), each from 1 up to 5. Each colour has "
            "three 1s, one 5, and two of each other rank. You each hold five cards, and see only "
            "the other's. Card 1 is the oldest, and a new card goes last.\n"
            f"You share {_TOKENS} tokens. You move first, and on your turn do one of these:\n"
            "[play 2] plays your card 2. If it is not the next of its colour, it is discarded and "
            f"you lose one of {_LIVES} lives. Completing a firework wins back a token.\n"
            f"[discard 2] discards it and wins back a token. You cannot with all {_TOKENS}.\n"
            "[hint red] or [hint 3] spends a token, and shows your partner which of its cards have "
            "that colour or rank. It must touch at least one.\n"
            "A card that leaves a hand is replaced from the deck. After the last card is drawn, "
            f"you each have one more turn. The score is the number of cards in the fireworks, out "
            f"of {_PERFECT}, but losing the last life ends the game with 0. More than "
            f"{round(self.game.par * _PERFECT)} is a win.\n{partner.HABITS}"
        )

    def name_of(self, action: int) -> str:
        return _MOVES[action]

    def why_not(self, move: str) -> str:
        tokens = self._seen_by(_YOU)["tokens"]
        if move.startswith("[hint"):
            return (
                "A hint must touch one of your partner's cards." if tokens else "No token is left."
            )
        if move.startswith("[discard") and tokens == _TOKENS:
            return f"You cannot discard while you have all {_TOKENS} tokens."
        return f"Your cards are numbered from 1 to {_HAND}."

    def automatic(self) -> Sequence[int]:
        if self.spiel.current_player() != _PARTNER:
            return ()
        return self.actions_for(partner.choice(self._seen_by(_PARTNER)))

    def take(self, action: int) -> None:
        if self.spiel.is_chance_node():
            super().take(action)
            return
        mover = self.spiel.current_player()
        before, theirs = self._seen_by(mover), self._seen_by(1 - mover)["other"]
        super().take(action)
        verb, what = _MOVES[action].split()
        self.pointed_at = 0
        if verb == "hint":
            sign = _SIGNS[action - 2 * _HAND]
            places = [n for n, each in enumerate(before["other"], 1) if sign in each["card"]]
            self.pointed_at = places[-1]
            whose = "your" if mover == _PARTNER else "its"
            listed = f"card{'s' * (len(places) > 1)} {', '.join(map(str, places))}"
            deed = f"hinted {what}, which touches {whose} {listed}"
        else:
            failed = self._seen_by(mover)["lives"] < before["lives"]
            deed = f"{verb}ed card {what}, {theirs[int(what) - 1]['card']}"
            deed += ", which did not fit and cost a life" * failed
        told = f"{'Your partner' if mover == _PARTNER else 'You'} {deed}."
        self.news = f"{self.news}\n{told}" if mover == _PARTNER else told
        self.describe(told)

    def conclude(self) -> None:
        score = round(self.spiel.player_return(_YOU))
        built, lives = f"The fireworks scored {score} of {_PERFECT}.", self._seen_by(_YOU)["lives"]
        self.finish(
            [score / _PERFECT], built if lives else "The last life was lost, which scores 0."
        )

    def redeal(self, seat: int, rng: random.Random) -> None:
        history, dealt, holder = self.spiel.history(), list[int](), _YOU
        unseen = Counter({card: COPIES[card[1]] for card in _CARDS})
        for at, turn in enumerate(self.spiel.full_history()):
            if turn.player < 0:
                unseen[_CARDS[turn.action]] -= 1
                dealt += [at] if at < _HAND or (at >= 2 * _HAND and holder == _YOU) else []
            elif (holder := turn.player) == _YOU and turn.action < 2 * _HAND:
                del dealt[turn.action % _HAND]
        unseen.update(_CARDS[history[at]] for at in dealt)
        allowed = list(map(partner.possible, self._seen_by(_YOU)["own"]))
        for at, card in zip(dealt, _drawn(allowed, unseen, rng) or (), strict=True):
            history[at] = _CARDS.index(card)
        self.replay(history)

    def board(self, seat: int) -> str:
        view = self.view(seat)
        built = " ".join(f"{colour}{height}" for colour, height in view["fireworks"].items())
        return "\n".join(
            [
                f"Fireworks: {built}. Tokens: {view['tokens']}. Lives: {view['lives']}. Cards in "
                f"the deck: {view['deck']}.",
                f"Discards: {' '.join(sorted(view['discards'])) or 'none'}.",
                "Your partner's cards, with what the hints allow each to be:",
                *(f"{n}: {c['card']} ({_known(c)})" for n, c in enumerate(view["other"], 1)),
                "What the hints allow your cards to be:",
                *(f"{n}: {_known(card)}" for n, card in enumerate(view["own"], 1)),
            ]
        )

    def view(self, seat: int | None) -> View:
        """Return the seat's view, even for a spectator.

        If spectators knew more, the seat could learn its cards by watching its own match.
        """
        return self._seen_by(_YOU)

    def display(self, seat: int | None) -> d.Display:
        view = self.view(seat)

        def held(card: View, place: int) -> d.Item:
            colours, ranks = card["colours"], card["ranks"]
            text = card.get("card") or "".join(x if len(x) == 1 else "?" for x in (colours, ranks))
            key = "" if "card" in card else f"card {place}"
            hints = f"{colours} {ranks}" + " hinted" * card["hinted"]
            return d.item(text, _tone(text), key=key, label=place, note=hints.replace(" ", "\n"))

        built = (f"{colour}{height}" for colour, height in view["fireworks"].items())
        figures = {"Tokens": (view["tokens"], _TOKENS), "Lives": (view["lives"], _LIVES)}
        return d.display(
            d.tracks(figures | {"Deck": view["deck"]}),
            d.cards((d.item(top, _tone(top)) for top in built), "Fireworks"),
            d.note(" ".join(sorted(view["discards"])) or "None", "Discards"),
            d.cards(
                map(held, view["other"], range(1, 6)), "The partner's cards, and what it knows"
            ),
            d.cards(map(held, view["own"], range(1, 6)), "Player 0's cards, from the oldest"),
            d.note(self.news) if self.news else None,
            picks=_PICKS,
        )

    def _seen_by(self, player: int) -> View:
        """Return OpenSpiel's observation for a player, as plain data."""
        text = self.spiel.observation_string(player)
        facts = dict(re.findall(r"(?m)^([A-Z][a-z ]+):(.*)", text))
        own, other = (
            [
                {"colours": colours, "ranks": ranks, "hinted": hinted != "XX"}
                | ({} if card == "XX" else {"card": card})
                for card, hinted, colours, ranks in _HELD.findall(hand)
            ]
            for hand in text.split("-----")
        )
        return {
            "fireworks": {top[0]: int(top[1]) for top in facts["Fireworks"].split()},
            "tokens": int(facts["Info tokens"]),
            "lives": int(facts["Life tokens"]),
            "deck": int(facts["Deck size"]),
            "discards": facts["Discards"].split(),
            "own": own,
            "other": other,
            "pointed_at": self.pointed_at,
        }


def _drawn(allowed: list[set[str]], unseen: Counter[str], rng: random.Random) -> list[str] | None:
    """Return one unseen card from each of these sets, or None if that cannot be done."""
    if not allowed:
        return []
    fitting = [card for card in sorted(unseen.elements()) if card in allowed[0]]
    for card in dict.fromkeys(rng.sample(fitting, len(fitting))):
        left = unseen - Counter([card])
        may_fit = not any(each.isdisjoint(left) for each in allowed[1:])
        if may_fit and (rest := _drawn(allowed[1:], left, rng)) is not None:
            return [card, *rest]
    return None


def _known(card: View) -> str:
    return f"colour {card['colours']}, rank {card['ranks']}{', hinted' * card['hinted']}"


def _tone(card: str) -> str:
    return {"?": "unknown", "W": ""}.get(card[0], COLOURS.get(card[0], ""))
