"""Spite and Malice on the library's cards and piles, with our own handling of turns."""

import re
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, describe, echo, refuse, show_board
from arena_games.rules.places import finish
from arena_games.textarena_compat.ta.envs.SpiteAndMalice.env import SpiteAndMaliceEnv

_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_CARD_MOVE = re.compile(
    r"(play|discard):? ?(10|[2-9ajqk]) ?([♠♥♦♣shdc])\ufe0f?[ ,]{0,3}(?:(?:on|to) )?(?:pile )?(\d+)",
    re.IGNORECASE | re.ASCII,
)
_MORE_RULES = (
    "You may draw as the first move of your turn, and whenever your hand is empty. "
    "Suits may be written S, H, D and C. A player with nothing to draw, play or discard is "
    "passed over. If both are, the smaller payoff pile wins.\n"
)


class CorrectedSpiteEnv(SpiteAndMaliceEnv):
    turn_begun = False

    def moves_of(self, seat: int) -> list[str]:
        hand = self.players[seat]["hand"]
        draws = ["[draw]"] if not self.turn_begun or (self.deck and not hand) else []
        discards = [f"[discard {card} {pile}]" for card in hand for pile in range(4)]
        return list(dict.fromkeys([*draws, *self._plays(seat), *discards]))

    def step(self, action: str) -> Any:
        seat = self.state.current_player_id
        echo(self.state, action, to=seat)
        discarded = False
        for made, move in enumerate(re.findall(r"\[[^\[\]]*\]", action)):
            if move in self.moves_of(seat):
                self._make(seat, move)
                discarded = move.startswith("[discard")
                if discarded or not self.players[seat]["payoff"]:
                    break
            elif made:
                # The moves before it may have turned cards up, so they cannot be taken back.
                notice = f"{move} is not available, so your moves stopped before it."
                announce(self.state, notice, to=seat)
                break
            else:
                return refuse(self.state, f"{move} is not one of your available moves.")
        self._move_on(seat, discarded)
        return self.state.step(rotate_player=False)

    def _make(self, seat: int, move: str) -> None:
        self.turn_begun = True
        match move[1:-1].split():
            case ["play", card, pile]:
                self._play_card(seat, card, int(pile))
                did = f"put {card} on center pile {pile}"
            case ["discard", card, pile]:
                self._discard_card(seat, card, int(pile))
                did = f"put {card} on their discard pile {pile}, which ends their turn"
            case _:
                self._draw_cards(seat)
                did = f"drew, and holds {len(self.players[seat]['hand'])} cards"
        describe(self.state, f"Player {seat} {did}.")

    def _move_on(self, seat: int, discarded: bool) -> None:
        left = [len(player["payoff"]) for player in self.players.values()]
        order = (1 - seat, seat) if discarded else (seat, 1 - seat)
        able = [s for s in order if self.deck or self.players[s]["hand"] or self._plays(s)]
        if not able or not left[seat]:
            finish(self.state, left, lowest_wins=True)
            return
        if able[0] != order[0]:
            notice = f"Player {order[0]} has no move and is passed over."
            announce(self.state, notice)
        if discarded or able[0] != seat:
            self.turn_begun = False
        self.state.manually_set_current_player_id(able[0])
        self._observe_current_state(able[0])

    def _plays(self, seat: int) -> list[str]:
        player = self.players[seat]
        tops = [pile[-1] for pile in (player["payoff"], *player["discard"]) if pile]
        return [
            f"[play {card} {number}]"
            for card in (*tops, *player["hand"])
            for number, pile in enumerate(self.center_piles)
            if self._can_play_on_center(card, pile)
        ]

    def _generate_player_prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return f"{super()._generate_player_prompt(player_id, game_state)}{_MORE_RULES}"

    def _observe_current_state(self, player_id: int) -> None:
        other = self.players[1 - player_id]
        show_board(
            self.state,
            f"{self._render_board(player_id)}\n--- Player {1 - player_id} ---\n"
            f"Payoff pile: {len(other['payoff'])} cards, with {other['payoff'][-1]} on top\n"
            f"Cards in hand: {len(other['hand'])}\nDiscard piles: {other['discard']}\n\n"
            f"Cards in the deck: {len(self.deck)}\n"
            f"Available Moves: {', '.join(self.moves_of(player_id))}",
            to=player_id,
        )


class SpiteAndMalice(Rules):
    idle_moves = ("[draw]",)
    env_class = CorrectedSpiteEnv
    moves = {r"draw": "[draw]"}
    several = True

    def spell(self, text: str) -> str | None:
        if match := _CARD_MOVE.fullmatch(text):
            verb, rank, suit, pile = match.groups()
            return f"[{verb.lower()} {rank.upper()}{_SUITS.get(suit.upper(), suit)} {pile}]"
        return super().spell(text)

    def legal_moves(self) -> list[str]:
        return list(self.env.moves_of(self.to_move))

    def display(self, seat: int | None) -> d.Display:
        env = self.env
        centre = [
            d.item(
                pile[-1] if pile else "",
                key=f"centre {at}",
                label=f"pile {at}",
                note=f"({len(pile)})",
            )
            for at, pile in enumerate(env.center_piles)
        ]
        parts = [d.cards(centre, f"Centre piles, with {len(env.deck)} cards to draw")]
        for side in sorted(self.seats, key=lambda side: side == seat):
            player, own = env.players[side], side == seat
            piles = {"payoff": player["payoff"]} | {
                f"pile {at}": pile for at, pile in enumerate(player["discard"])
            }
            tops = [
                d.item(pile[-1], key=pile[-1] * own, label=name, note=f"({len(pile)})")
                if pile
                else d.item("", "dim", label=name)
                for name, pile in piles.items()
            ]
            hand = [
                d.item(card, key=card) if own else d.item("", "hidden") for card in player["hand"]
            ]
            parts += [
                d.cards(tops, f"Player {side}'s payoff and discard piles"),
                d.cards(hand, f"Player {side}'s hand"),
            ]
        picks = {
            r"\[play (\S+) (\d)\]": ["{0}", "centre {1}"],
            r"\[discard (\S+) (\d)\]": ["{0}", "Discard to pile {1}"],
        }
        return d.display(*parts, picks=picks)
