import random
import re
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.places import outlook_by_place, rewards_by_place
from arena_games.rules.rounds import by_seat, own_choice, round_of
from arena_games.textarena_compat.ta.envs.HighSociety.env import HighSocietyEnv

_SCORING = "Scoring: The most prestige wins. Money that is left over counts for nothing.\n\n"


class CorrectedHighSocietyEnv(HighSocietyEnv):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        """Return a prompt with the true scoring.

        The library's says that cash is scored, but its code scores only prestige.
        """
        return re.sub(r"(?s)Scoring:.*?\n\n", _SCORING, super()._prompt(player_id, game_state))


class HighSociety(Rules):
    env_class = CorrectedHighSocietyEnv
    moves = {r"(?:bid:? ?)?(-?\d+)": "[{}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{card}]" for card in self.data["player_money"][self.to_move]]

    def rewards_at_cap(self) -> list[float]:
        return rewards_by_place([self.data["player_prestige"][seat] for seat in self.seats])

    def redeal(self, seat: int, rng: random.Random) -> None:
        data, other = self.data, 1 - seat
        data["prestige_deck"].sort()
        rng.shuffle(data["prestige_deck"])
        if other in data["pending_bids"]:
            data["pending_bids"][other] = rng.choice(data["player_money"][other])

    def outlook(self) -> list[float] | None:
        """Estimate the rewards between bids, giving the best prizes left to the highest cards."""
        data = self.data
        if data["pending_bids"]:
            return None
        prizes = sorted([*data["prestige_deck"], data["current_prize"]], reverse=True)
        first, second = (data["player_money"][seat] for seat in self.seats)
        cards = sorted(first + second, reverse=True)
        scores = [float(data["player_prestige"][seat]) for seat in self.seats]
        for card, prize in zip(cards, prizes, strict=False):
            share = (card in first) / ((card in first) + (card in second))
            scores[0] += prize * share
            scores[1] += prize * (1 - share)
        return outlook_by_place(scores, 2 + sum(prizes) / 3)

    def display(self, seat: int | None) -> d.Display:
        data = self.data

        def money(side: int) -> d.Part:
            held = [
                d.item(card, key=str(card) if side == seat else "")
                for card in data["player_money"][side]
            ]
            return d.cards(held, f"Player {side}'s money")

        return d.display(
            d.tracks(round_of(data["round"], 10) | by_seat(data["player_prestige"])),
            d.cards([d.item(data["current_prize"], "yellow")], "Prestige for sale"),
            *map(money, sorted(self.seats, key=lambda side: side != seat)),
            own_choice(data["pending_bids"], seat),
            d.tracks({"Bids made": self.state.turn}),
        )
