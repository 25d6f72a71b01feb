"""Dealing afresh the cards that a seat has not seen."""

import random
from collections.abc import Sequence
from typing import Any

from arena_games.rules.tricks import face

Place = tuple[Any, Any]
"""A list or a dict that holds a card, and the card's index or key there."""


def places(cards: list[Any]) -> list[Place]:
    return [(cards, index) for index in range(len(cards))]


def redeal(unseen: Sequence[Place], rng: random.Random, lacking: Sequence[str] = ()) -> None:
    """Shuffle the cards among these places, leaving no trace of where each was.

    `lacking` has the suits that each of the first places cannot hold. No place may lack a suit that
    an earlier one can hold, so that the cards never run out.
    """
    cards = sorted((holder[key] for holder, key in unseen), key=face)
    for (holder, key), suits in zip(unseen, lacking, strict=False):
        while cards[drawn := rng.randrange(len(cards))]["suit"] in suits:
            pass
        holder[key] = cards.pop(drawn)
    rng.shuffle(cards)
    for (holder, key), card in zip(unseen[len(lacking) :], cards, strict=True):
        holder[key] = card
