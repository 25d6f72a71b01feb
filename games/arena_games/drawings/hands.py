"""What the drawings of games of cards, words and talk share."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena_games.drawings import Viewer
from arena_games.steps import View

Context = dict[str, Any]
Fields = Mapping[str, str]
_RANKS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUITS = {"♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs"}
_ROUND_BRACKETS = str.maketrans("[]", "()")


def seat_entries(view: View, viewer: Viewer, count: int, **columns: Sequence[Any]) -> list[Context]:
    """Return the template context of each seat, with its entry from each of the columns."""
    return [
        {
            "number": seat,
            "name": viewer.name(seat),
            "on_turn": seat == view["turn"],
        }
        | {key: column[seat] for key, column in columns.items()}
        for seat in range(count)
    ]


def prefixed(fields: Fields, prefix: str) -> dict[str, str]:
    return {
        name.removeprefix(prefix): value.strip()
        for name, value in fields.items()
        if name.startswith(prefix)
    }


def spoken(fields: Fields, move: str = "") -> str:
    """Return the form's speech followed by the move.

    Square brackets in the speech become round, so that it cannot be read as the chosen move.
    """
    return f"{fields.get('speech', '').translate(_ROUND_BRACKETS)} {move}".strip()


def card_faces(codes: Sequence[str] | None) -> list[Context]:
    cards = []
    for code in codes or ():
        rank, suit = (code[:-1], code[-1]) if code[-1] in _SUITS else (code, "")
        name = _RANKS.get(rank, rank) + (f" of {_SUITS[suit]}" if suit else "")
        cards.append({"rank": rank, "suit": suit, "name": name, "red": suit in ("♥", "♦")})
    return cards


def card_table(view: View, viewer: Viewer, size: int, **columns: Sequence[Any]) -> Context:
    """Return the template context that both poker drawings use. A card of None is face down."""
    count, last = len(columns["chips"]), view.get("last_hand")
    shown = [card_faces(hand) for hand in last["shown"]] if last else []
    settled = last is not None and view["turn"] is None and not view["pot"]
    players = seat_entries(view, viewer, count, **columns)
    for seat, player in enumerate(players):
        own = viewer.private(seat, view)
        known = card_faces(own["hand"]) if own else shown[seat] if settled else []
        holds = player.get("status") not in ("folded", "out")
        player["cards"] = known or [None] * size * holds
    results = seat_entries(view, viewer, count, gain=last["gains"], cards=shown) if last else []
    return {
        "others": [player for player in players if player["number"] != viewer.seat],
        "own": [player for player in players if player["number"] == viewer.seat],
        "results": [result for result in results if result["gain"] or result["cards"]],
        "last_board": card_faces(last.get("board")) if last else [],
    }
