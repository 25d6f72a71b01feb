from typing import Any

from arena_games import display as d
from arena_games.rules.marking import Marking
from arena_games.textarena_compat.ta.envs.TicTacToe.env import TicTacToeEnv


class ReverseEnv(TicTacToeEnv):
    def step(self, action: str) -> Any:
        seat = self.state.current_player_id
        result = super().step(action)
        if self._check_winner():
            self.state.set_winner(1 - seat, f"Player {seat} made three in a row, and loses.")
        return result

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"You are Player {player_id} in Reverse Tic Tac Toe, and play '{'OX'[player_id]}'.\n"
            "Whoever gets three of their own marks in a row, column or diagonal LOSES. "
            "A full board with no such line is a draw.\n"
            "On your turn, name an empty cell from 0 to 8: '[4]' marks the center."
        )


class ReverseTicTacToe(Marking):
    env_class = ReverseEnv

    def display(self, seat: int | None) -> d.Display:
        return d.display(*self.marked_board())
