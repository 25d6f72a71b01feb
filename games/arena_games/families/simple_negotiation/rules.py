import re
from collections import Counter
from typing import Any

from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, echo, refuse
from arena_games.steps import View
from arena_games.textarena_compat import ta
from arena_games.textarena_compat.ta.envs.SimpleNegotiation.env import SimpleNegotiationEnv

_ACCEPT, _DENY = "[Accept]", "[Deny]"
_MOVE = re.compile(r"\[[^\[\]]*+\]")
_ARROW = re.compile(r"--?>|=>|\u2192|\bfor\b")
_ITEM = re.compile(r"(\d++) ?(wheat|wood|sheep|brick|ore)s?\b(?:[ ,+&]|and)*+", re.ASCII)
_MALFORMED = "[Offer: ?]"
_MOST_OF_A_RESOURCE = 99


class CorrectedNegotiationEnv(SimpleNegotiationEnv):
    def step(self, action: str) -> Any:
        """Check the whole turn before playing any of it.

        The library trades, then refuses the rest.
        """
        seat, data = self.state.current_player_id, self.state.game_state
        moves = _MOVE.findall(action)
        offers = [move for move in moves if move not in (_ACCEPT, _DENY)]
        problem = self._answer_problem(action) or self._offer_problem(offers, _ACCEPT in moves)
        if problem:
            return refuse(self.state, problem)
        self._relay(action, moves)
        self._check_and_execute_existing_offer(seat, " ".join(moves))
        data["current_offer"] = None
        if _ACCEPT in moves:
            self._show_holdings()
        self._check_for_new_offer(seat, "".join(offers))
        if self.state.check_turn_limit():
            self._determine_winner()
        return self.state.step()

    def can_accept(self) -> bool:
        data = self.state.game_state
        offer, held = data["current_offer"], data["player_resources"][self.state.current_player_id]
        return bool(offer) and Counter(offer["requested_resources"]) <= Counter(held)

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._prompt(player_id, game_state)} Player 0 then has one more, to answer the "
            "last offer.\nWhoever gains more value, by their own prices, wins. To answer an offer "
            "and make one in the same turn, write the two tokens side by side."
        )

    def _answer_problem(self, action: str) -> str | None:
        pending = self.state.game_state["current_offer"]
        accepts, denies = _ACCEPT in action, _DENY in action
        if accepts and not pending:
            return "There is no offer to accept."
        if accepts and not self.can_accept():
            return "You do not hold what the offer asks for."
        # A token that stands apart from the last one arrives as speech, in round brackets.
        said = action.lower()
        unclear = (denies or "(deny)" in said) if accepts else (not denies and "(accept)" in said)
        if pending and unclear:
            return "Write just one of [Accept] and [Deny], directly before any offer of your own."
        return None

    def _offer_problem(self, offers: list[str], accepts: bool) -> str | None:
        if not offers:
            return None
        if len(offers) > 1:
            return "Make at most one offer in a turn."
        offer = self._parse_offer(offers[0].removeprefix("[Offer: ").removesuffix("]"))
        if not offer or max(offer["requested_resources"].values()) > _MOST_OF_A_RESOURCE:
            return (
                "Write an offer as [Offer: 2 Wheat, 1 Ore -> 3 Sheep], with 1 to "
                f"{_MOST_OF_A_RESOURCE} each of any of {', '.join(self.resource_names)}."
            )
        data = self.state.game_state
        held = Counter(data["player_resources"][self.state.current_player_id])
        if accepts:
            held.update(data["current_offer"]["offered_resources"])
            held.subtract(data["current_offer"]["requested_resources"])
        return None if Counter(offer["offered_resources"]) <= held else "You do not hold all that."

    def _relay(self, action: str, moves: list[str]) -> None:
        """Send the seat's speech as a description, and its moves as a player's action.

        The stock client drops player actions here, and prints the rest with no sender. So speech is
        quoted on one line, where it cannot pass for the game's.
        """
        seat = self.state.current_player_id
        if _MOVE.sub("", action).strip():
            speech = " ".join(action.replace('"', "'").split())
            text = f'Player {seat} says: "{speech}"'
            self.state.add_observation(
                text, ta.ObservationType.GAME_ACTION_DESCRIPTION, from_id=seat
            )
        if moves:
            echo(self.state, " ".join(moves))

    def _show_holdings(self) -> None:
        data = self.state.game_state
        for seat, held in data["player_resources"].items():
            items = ", ".join(f"{count} {name}" for name, count in held.items())
            gain = data["inventory_value"][seat]["change"]
            text = f"You now hold {items}. Your gain so far is {gain:+}."
            announce(self.state, text, to=seat)


class SimpleNegotiation(Rules):
    env_class = CorrectedNegotiationEnv
    moves = {
        r"accept(?: (?:the )?(?:offer|trade))?": _ACCEPT,
        r"(?:deny|reject|decline)(?: (?:the )?(?:offer|trade))?": _DENY,
    }
    several = True

    def spell(self, text: str) -> str | None:
        offer = re.fullmatch(
            r"(?:counter[ -]?)?offer\b ?(:?) ?(?:i (?:give|offer) )?(.*)", text.lower()
        )
        if not offer:
            return super().spell(text)
        sides = [_items(side.strip()) for side in _ARROW.split(offer[2])]
        if len(sides) == 2 and all(sides):
            return f"[Offer: {sides[0]} -> {sides[1]}]"
        # "Offer me something better" is talk.
        return _MALFORMED if offer[1] or "->" in text else None

    def may_precede(self, earlier: str, later: str) -> bool:
        is_an_answer = bool(self.data["current_offer"]) and earlier in (_ACCEPT, _DENY)
        return is_an_answer and later not in (_ACCEPT, _DENY)

    def talk(self) -> Talk:
        return Talk.MOVE_OPTIONAL

    def legal_moves(self) -> list[str] | None:
        """Return the answers to a pending offer, or None with no offer.

        Offers are too many to list.
        """
        if not self.data["current_offer"]:
            return None
        return [_ACCEPT, _DENY] if self.env.can_accept() else [_DENY]

    def view(self, seat: int | None) -> View:
        data, offer = self.data, self.data["current_offer"]
        return {
            "resources": list(self.env.resource_names),
            "offer": _terms(offer) if offer else None,
            "trades": [_terms(trade) for trade in data["trade_history"] if trade["outcome"]],
            "turns_left": self.env.max_turns + 1 - self.state.turn,
            "holdings": None if seat is None else dict(data["player_resources"][seat]),
            "values": None if seat is None else dict(data["player_values"][seat]),
            "gain": None if seat is None else data["inventory_value"][seat]["change"],
        }


def _items(side: str) -> str | None:
    if not re.fullmatch(f"(?:{_ITEM.pattern})++", side, re.ASCII):
        return None
    return ", ".join(f"{int(count)} {name.title()}" for count, name in _ITEM.findall(side))


def _terms(offer: dict[str, Any]) -> View:
    return {
        "seat": offer["from_player"],
        "gives": dict(offer["offered_resources"]),
        "wants": dict(offer["requested_resources"]),
    }
