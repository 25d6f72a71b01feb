import random
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, describe, echo
from arena_games.rules.places import outlook_by_place
from arena_games.rules.rounds import round_of
from arena_games.textarena_compat.ta.envs.IndianPoker.env import IndianPokerEnv

_STAKES = (
    "- You may call with fewer chips than the bet: what you cannot match goes back to the bettor.\n"
    "- The most chips at the end wins. A player with none left for the ante has lost.\n"
)


class CorrectedIndianPokerEnv(IndianPokerEnv):
    def to_call(self, seat: int) -> int:
        data = self.state.game_state
        return int(data["highest_bet"] - data["current_bets"][seat])

    def step(self, action: str) -> Any:
        """Play a move, and allow a call with fewer chips than the bet.

        The library refuses a short call, so the chip leader could take every pot by betting.
        """
        seat, data = self.state.current_player_id, self.state.game_state
        chips = data["player_chips"]
        unmatched = self.to_call(seat) - chips[seat]
        if action != "[call]" or unmatched <= 0:
            return super().step(action)
        echo(self.state, action)
        describe(
            self.state,
            f"Player {seat} calls all in for {chips[seat]}. Player {1 - seat} takes back "
            f"{unmatched}.",
        )
        data["pot"] += chips[seat] - unmatched
        chips[1 - seat] += unmatched
        chips[seat] = 0
        self._showdown()
        return self.state.step(rotate_player=False)

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return f"{super()._prompt(player_id, game_state)}{_STAKES}"

    def _init_round(self) -> None:
        data = self.state.game_state
        data["second_check"] = False
        if min(data["player_chips"].values()) < self.ante:
            data["current_round"] = self.max_rounds
        super()._init_round()

    def _announce_actions(self, to_pid: int) -> None:
        data = self.state.game_state
        chips = data["player_chips"]
        announce(
            self.state,
            f"Pot: {data['pot']}. Chips: Player 0 has {chips[0]}, Player 1 has {chips[1]}.",
        )
        super()._announce_actions(to_pid)


class IndianPoker(Rules):
    env_class = CorrectedIndianPokerEnv
    moves = {r"(check|call|fold)": "[{}]", r"(bet|raise):? ?\$?(-?\d+)(?: chips?)?": "[{} {}]"}

    def legal_moves(self) -> list[str]:
        to_call = self.env.to_call(self.to_move)
        amounts = range(1, self.data["player_chips"][self.to_move] - to_call + 1)
        if to_call:
            return ["[call]", "[fold]", *(f"[raise {amount}]" for amount in amounts)]
        return ["[check]", *(f"[bet {amount}]" for amount in amounts)]

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Redeal the seat's own card, which it cannot see.

        Of the other's card it knows only the rank.
        """
        cards = self.data["player_cards"]
        cards[1 - seat] %= 13
        cards[seat] = rng.choice([card for card in self.env.full_deck if card != cards[1 - seat]])

    def outlook(self) -> list[float] | None:
        """Estimate the rewards from the chips, if nobody has acted yet in this round.

        The fewer rounds are left, the safer a lead is.
        """
        data = self.data
        if data["prev_action"]:
            return None
        rounds_left = self.env.max_rounds - data["current_round"] + 1
        return outlook_by_place([data["player_chips"][n] for n in self.seats], 20 * rounds_left)

    def display(self, seat: int | None) -> d.Display:
        data = self.data

        def card(side: int) -> d.Item:
            if seat != 1 - side and not self.state.done:
                return d.item("", "hidden", note=f"Player {side}")
            return d.item(self.env._rank_to_str(data["player_cards"][side]), note=f"Player {side}")

        to_call = self.env.to_call(self.to_move)
        most = data["player_chips"][self.to_move] - to_call
        verb = "raise" if to_call else "bet"
        amount = d.number_field(f"Chips to {verb}", 1, most)
        return d.display(
            d.tracks(
                round_of(data["current_round"], self.env.max_rounds)
                | {"Pot": data["pot"], "To call": to_call}
            ),
            d.cards(map(card, self.seats), "Each sees only the other's card"),
            d.scores({"Chips": [data["player_chips"][side] for side in self.seats]}),
            d.note(f"Last action: {data['prev_action']}.") if data["prev_action"] else None,
            d.form(verb.capitalize(), f"[{verb} {{}}]", amount) if most > 0 else None,
            picks={r"\[(?:bet|raise) \d+\]": []},
        )
