"""The tables of the games of cards, words and talk."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.steps import View
from matches.tables.layout import Layout, Viewer

Context = dict[str, Any]
Fields = Mapping[str, str]

_RANKS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUITS = {"♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs"}
_ROUND_BRACKETS = str.maketrans("[]", "()")
_NIGHT_ACTS = {"Mafia": "Kill", "Doctor": "Protect", "Detective": "Investigate"}


def _players(view: View, viewer: Viewer, count: int, **columns: Sequence[Any]) -> list[Context]:
    """One entry for each seat, with its item of each column."""
    return [
        {
            "number": seat,
            "name": f"Player {seat} (you)" if seat == viewer.seat else f"Player {seat}",
            "on_turn": seat == view["turn"],
        }
        | {key: column[seat] for key, column in columns.items()}
        for seat in range(count)
    ]


def _prefixed(fields: Fields, prefix: str) -> dict[str, str]:
    return {
        name.removeprefix(prefix): value.strip()
        for name, value in fields.items()
        if name.startswith(prefix)
    }


def _spoken(fields: Fields, move: str = "") -> str:
    """Speech loses its square brackets, so that it cannot stand in for the chosen move."""
    return f"{fields.get('speech', '').translate(_ROUND_BRACKETS)} {move}".strip()


def _cards(codes: Sequence[str] | None) -> list[Context]:
    cards = []
    for code in codes or ():
        rank, suit = (code[:-1], code[-1]) if code[-1] in _SUITS else (code, "")
        name = _RANKS.get(rank, rank) + (f" of {_SUITS[suit]}" if suit else "")
        cards.append({"rank": rank, "suit": suit, "name": name, "red": suit in ("♥", "♦")})
    return cards


def _card_table(view: View, viewer: Viewer, size: int, **columns: Sequence[Any]) -> Context:
    """What both pokers show. A card that is None lies face down."""
    count, last = len(columns["chips"]), view.get("last_hand")
    shown = [_cards(hand) for hand in last["shown"]] if last else []
    settled = last is not None and view["turn"] is None and not view["pot"]
    players = _players(view, viewer, count, **columns)
    for seat, player in enumerate(players):
        known = _cards(view["hand"]) if seat == viewer.seat else shown[seat] if settled else []
        holds = player.get("status") not in ("folded", "out")
        player["cards"] = known or [None] * size * holds
    results = _players(view, viewer, count, gain=last["gains"], cards=shown) if last else []
    return {
        "others": [player for player in players if player["number"] != viewer.seat],
        "own": [player for player in players if player["number"] == viewer.seat],
        "results": [result for result in results if result["gain"] or result["cards"]],
        "last_board": _cards(last.get("board")) if last else [],
    }


def _kuhn_poker(view: View, viewer: Viewer) -> Context:
    # The antes are even, so an odd chip is a bet that the seat on turn has to answer.
    bets = [view["pot"] % 2 if seat != view["turn"] else 0 for seat in range(2)]
    return _card_table(view, viewer, 1, chips=view["scores"], bet=bets)


def _poker(view: View, viewer: Viewer) -> Context:
    posts = list(zip(("Dealer", "SB", "BB"), (view["button"], *view["blind_seats"]), strict=True))
    stacks = view["stacks"]
    titles = [[title for title, holder in posts if holder == seat] for seat in range(len(stacks))]
    context = _card_table(
        view, viewer, 2, chips=stacks, bet=view["bets"], status=view["status"], titles=titles
    )
    return context | {
        "board": _cards(view["board"]),
        "undealt": range(5 - len(view["board"])),
        "sizes": _bet_sizes(view),
    }


def _bet_sizes(view: View) -> list[tuple[str, int]]:
    if not (limits := view["bet_limits"]):
        return []
    pot, bet = view["pot"] + view["to_call"], view["current_bet"]
    sizes = [("½ pot", bet + pot // 2), ("Pot", bet + pot)]
    allowed = [size for size in sizes if limits["min"] <= size[1] < limits["max"]]
    return [*allowed, ("All-in", limits["max"])]


def _blotto(view: View, viewer: Viewer) -> Context:
    share, spare = divmod(view["units"], len(view["fields"]))
    even = [share + (index < spare) for index in range(len(view["fields"]))]
    context: Context = {
        "players": _players(view, viewer, 2, score=view["scores"], ready=view["committed"]),
        "orders": list(zip(view["fields"], view["pending"] or even, strict=True)),
    }
    if view["battles"]:
        first, second = view["battles"][-1]
        sides = [
            [(units, units > against) for units, against in zip(ours, theirs, strict=True)]
            for ours, theirs in ((first, second), (second, first))
        ]
        context["battle"] = _players(view, viewer, 2, fields=sides)
    return context


def _allocation(fields: Fields) -> str:
    orders = (f"{field}{units or 0}" for field, units in _prefixed(fields, "units-").items())
    return f"[{' '.join(orders)}]"


def _spelling_bee(view: View, viewer: Viewer) -> Context:
    players = _players(view, viewer, 2)
    return {"players": [each | {"words": view["words"][each["number"] :: 2]} for each in players]}


def _codenames(view: View, viewer: Viewer) -> Context:
    roles = ["Red spymaster", "Red operative", "Blue spymaster", "Blue operative"]
    return {
        "role": None if viewer.seat is None else roles[viewer.seat].lower(),
        "words": list(zip(view["words"], view["colours"], view["revealed"], strict=True)),
        "guessing": viewer.may_move and view["phase"] == "guess",
    }


def _negotiation(view: View, viewer: Viewer) -> Context:
    def terms(offer: View) -> Context:
        gives, wants = (
            ", ".join(f"{count} {name}" for name, count in offer[side].items())
            for side in ("gives", "wants")
        )
        own, worth = offer["seat"] == viewer.seat, None
        if values := view["values"]:
            given, wanted = (
                sum(values[name] * count for name, count in offer[side].items())
                for side in ("gives", "wants")
            )
            worth = wanted - given if own else given - wanted
        who = "You" if own else f"Player {offer['seat']}"
        return {"who": who, "own": own, "gives": gives, "wants": wants, "worth": worth}

    held, values = view["holdings"], view["values"]
    return {
        "stock": [(name, held[name], values[name]) for name in view["resources"]] if held else [],
        "offer": terms(view["offer"]) if view["offer"] else None,
        "trades": [terms(trade) for trade in view["trades"]],
    }


def _offer(fields: Fields) -> str:
    gives, wants = (
        ", ".join(
            f"{count} {name}" for name, count in _prefixed(fields, side).items() if count.strip("0")
        )
        for side in ("give-", "get-")
    )
    return _spoken(fields, f"[Offer: {gives} -> {wants}]" if gives or wants else "")


def _dilemma(view: View, viewer: Viewer) -> Context:
    players = _players(
        view,
        viewer,
        3,
        score=view["scores"],
        ready=view["committed"],
        pending=view["pending"] or [None] * 3,
    )
    return {
        "players": players,
        "opponents": [player for player in players if player["number"] != viewer.seat],
        "pairs": [
            (by, towards, [played[by["number"]][towards["number"]] for played in view["history"]])
            for by in players
            for towards in players
            if by is not towards
        ],
    }


def _decisions(fields: Fields) -> str:
    choices = _prefixed(fields, "towards-")
    return _spoken(fields, " ".join(f"[{seat} {choice}]" for seat, choice in choices.items()))


def _mafia(view: View, viewer: Viewer) -> Context:
    night, votes = view["phase"] == "night", view["votes"]
    role = None if viewer.seat is None else view["roles"][viewer.seat]
    legal = (view.get("legal") or ()) if viewer.may_move else ()
    players = _players(view, viewer, len(votes), role=view["roles"])
    for seat, player in enumerate(players):
        player["on_turn"] &= not night
        player["alive"] = seat in view["alive"]
        player["voters"] = [voter for voter, target in enumerate(votes) if target == seat]
        player["target"] = f"[{seat}]" in legal
    return {
        "players": players,
        "role": role,
        "choosing": bool(legal),
        "verb": _NIGHT_ACTS.get(role or "") if night else "Vote out",
    }


def _target(fields: Fields) -> str:
    return _spoken(fields, f"[{fields['target']}]" if "target" in fields else "")


LAYOUTS: dict[str, Layout] = {
    "KuhnPoker": Layout("kuhn_poker", "pot", _kuhn_poker),
    "Poker": Layout("poker", "pot", _poker, lambda fields: f"[Bet {fields.get('total', '')}]"),
    "ColonelBlotto": Layout("colonel_blotto", "fields", _blotto, _allocation),
    "SpellingBee": Layout(
        "spelling_bee", "letters", _spelling_bee, lambda fields: f"[{fields.get('word', '')}]"
    ),
    "DontSayIt": Layout("dont_say_it", "turns_left", lambda view, viewer: {}, _spoken),
    "Codenames": Layout(
        "codenames",
        "words",
        _codenames,
        lambda fields: f"[{fields.get('clue', '')} {fields.get('number', '')}]",
    ),
    "SimpleNegotiation": Layout("simple_negotiation", "resources", _negotiation, _offer),
    "ThreePlayerIPD": Layout("three_player_ipd", "history", _dilemma, _decisions),
    "SecretMafia": Layout("secret_mafia", "alive", _mafia, _target, rules_versions=(1, 2)),
}
