"""Hanabi's fixed partner. It is part of the rules, so changing its play needs a new rules version.

It is given one player's view and nothing else. The reference bot is the same policy.
"""

import random

from arena_games.steps import View

COLOURS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}
COPIES = {"1": 3, "2": 2, "3": 2, "4": 2, "5": 1}

HABITS = (
    "Your partner is a fixed program. It sees your cards and not its own, and judges its own only "
    "by the hints and the fireworks. A hint points at the newest card that it touches. Your "
    "partner does the first of these that it can:\n"
    "1. If you have just given a hint, it plays the card that you pointed at, unless the hints "
    "show that this card cannot be played now.\n"
    "2. It plays its oldest card that the hints show to be playable.\n"
    "3. It gives a hint that points at a playable card of yours, unless the hints already show "
    "that card to be playable.\n"
    "4. If your oldest unhinted card is the last copy of one that is still needed, it gives a "
    "warning that touches it. A warning is a hint after which you can tell that the card pointed "
    "at cannot be played now.\n"
    "5. It discards its oldest card that the hints show to be played already, or else its oldest "
    "unhinted card, or else its oldest.\n"
    "6. With all 8 tokens it may not discard, so it gives any warning, or else any hint. Only that "
    "last kind of hint can mislead you."
)


def reference(view: View, rng: random.Random) -> str:
    return choice(view)


def choice(view: View) -> str:
    """Return the move of the player whose view this is."""
    own, pointed_at = view["own"], view["pointed_at"]
    playable = {f"{colour}{height + 1}" for colour, height in view["fireworks"].items()}
    if pointed_at and possible(own[pointed_at - 1]) & playable:
        return f"[play {pointed_at}]"
    for place, card in enumerate(own, 1):
        if possible(card) <= playable:
            return f"[play {place}]"
    hints = _hints(view["other"]) if view["tokens"] else {}
    warnings = [hint for hint, (_, after) in hints.items() if not after & playable]
    useful = [
        hint
        for hint, (touched, _) in hints.items()
        if touched[-1]["card"] in playable and not possible(touched[-1]) <= playable
    ]
    if useful:
        return max(useful, key=lambda hint: (hints[hint][1] <= playable, len(hints[hint][0])))
    at_risk = next((card for card in view["other"] if not card["hinted"]), None)
    if at_risk and _is_last_needed(at_risk["card"], view):
        for hint in warnings:
            if any(card is at_risk for card in hints[hint][0]):
                return hint
    if view["tokens"] == 8:
        return [*warnings, *hints][0]
    spent = [n for n, card in enumerate(own, 1) if all(_is_played(c, view) for c in possible(card))]
    unhinted = [n for n, card in enumerate(own, 1) if not card["hinted"]]
    return f"[discard {[*spent, *unhinted, 1][0]}]"


def possible(card: View) -> set[str]:
    """Return what the hints allow a card to be."""
    return {colour + rank for colour in card["colours"] for rank in card["ranks"]}


def _hints(hand: list[View]) -> dict[str, tuple[list[View], set[str]]]:
    """Return each hint with the cards that it touches, and what the newest could be after it."""
    found = {}
    for sign in (*COPIES, *COLOURS):
        if touched := [card for card in hand if sign in card["card"]]:
            after = {each for each in possible(touched[-1]) if sign in each}
            found[f"[hint {COLOURS.get(sign, sign)}]"] = touched, after
    return found


def _is_played(card: str, view: View) -> bool:
    return bool(int(card[1]) <= view["fireworks"][card[0]])


def _is_last_needed(card: str, view: View) -> bool:
    return not _is_played(card, view) and view["discards"].count(card) == COPIES[card[1]] - 1
