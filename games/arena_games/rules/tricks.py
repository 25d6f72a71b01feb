"""What trick-taking games share: a card is played by its position in the hand."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena_games import display as d

Card = Mapping[str, Any]

PLAY_A_POSITION = {
    r"play:? ?(?:card )?#?(-?\d+)": "[play {}]",
    r"play:? ?((?:10|[2-9ajqk])[♠♥♦♣])": "[play {}]",  # Read only so that it is refused.
}


def face(card: Card) -> str:
    return f"{card['rank']}{card['suit']}"


def trick_and_hand(data: Mapping[str, Any], seat: int | None) -> list[d.Part]:
    played = [d.item(face(card), note=f"Player {by}") for by, card in data["current_trick"]]
    parts = [d.cards(played, "This trick", empty="No card has been led.")]
    if seat is not None:
        hand: Sequence[Card] = data["players"][seat]["hand"]
        held = [
            d.item(face(card), key=f"play {number}", label=number)
            for number, card in enumerate(hand, 1)
        ]
        parts.append(d.cards(held, f"Player {seat}'s hand"))
    return parts
