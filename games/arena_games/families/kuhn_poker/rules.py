import copy
from typing import Any

from arena_games.rules.base import Rules
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.KuhnPoker.env import KuhnPokerEnv


class CorrectedKuhnEnv(KuhnPokerEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.last_hand: View | None = None
        super().reset(num_players, seed)

    def hand(self, seat: int) -> list[str]:
        return ["JQK"[self.state.game_state["player_cards"][seat]]]

    def step(self, action: str) -> Any:
        """Play a move, and put a bet or a call into the pot, which the library never does."""
        data, move = self.state.game_state, action[1:-1]
        if move in ("bet", "call") and move in data["current_legal_action_tree"]:
            data["player_chips"][self.state.current_player_id] -= 1
            data["pot"] += 1
        return super().step(action)

    def _set_round_winner(self, player_id: int, reason: str) -> None:
        data = self.state.game_state
        showdown = data["current_legal_action_tree"] == "showdown"
        stake = data["pot"] // 2  # A bet that was not called goes back.
        self.last_hand = {
            "shown": [self.hand(seat) if showdown else None for seat in range(2)],
            "gains": [stake if seat == player_id else -stake for seat in range(2)],
        }
        super()._set_round_winner(player_id, reason)

    def _init_round(self) -> None:
        """Deal the next round, or end the match after the last.

        The library deals, and takes antes for, one more round after the last.
        """
        data = self.state.game_state
        if data["current_round"] < self.max_rounds:
            super()._init_round()
            return
        data["pot"] = 0
        lead = data["player_chips"][0] - data["player_chips"][1]
        if lead:
            winner = int(lead < 0)
            self.state.set_winner(winner, f"Player {winner} has more chips after the last round.")
        else:
            self.state.set_draw("The chips are level after the last round.")


class KuhnPoker(Rules):
    env_class = CorrectedKuhnEnv
    idle_moves = ("[check]",)
    moves = {r"(check|call|fold)": "[{}]", r"bet(?: 1)?": "[bet]"}

    def legal_moves(self) -> list[str]:
        return [f"[{move}]" for move in self.data["current_legal_action_tree"]]

    def view(self, seat: int | None) -> View:
        return {
            "round": self.data["current_round"],
            "rounds": self.env.max_rounds,
            "pot": self.data["pot"],
            "scores": [self.data["player_chips"][each] for each in self.seats],
            "last_hand": copy.deepcopy(self.env.last_hand),
            "hand": None if seat is None else self.env.hand(seat),
        }
