"""The variations on tic-tac-toe that need little or no correction."""

from typing import Any

from textarena.envs.TicTacToe.env import TicTacToeEnv
from textarena.envs.UltimateTicTacToe.env import UltimateTicTacToeEnv

from games.rules.base import Rules
from games.rules.boards.squares import TWO_NUMBERS, holding


def _empty_cells(board: list[list[str]], empty: str = "") -> list[int]:
    return [row * len(board) + column for row, column in holding(board, empty)]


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


class CorrectedUltimateEnv(UltimateTicTacToeEnv):
    def _is_draw(self) -> bool:
        """The library waits for every small board to be won, which a drawn one never is."""
        return all(map(self._board_is_full, self.state.game_state["board"]))

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}"
            "Three in a row takes a mini-board, and three mini-boards in a row win the game. "
            "If you are sent to a mini-board that is taken or full, you may play in any other."
        )


class ThreePlayerTicTacToe(Rules):
    moves = {r"(?:(?:cell|square) ?)?(-?\d+)": "[{}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{cell}]" for cell in _empty_cells(self.data["board"])]


class ReverseTicTacToe(ThreePlayerTicTacToe):
    env_class = ReverseEnv


class WildTicTacToe(Rules):
    moves = {r"x ?[,:]? ?(-?\d+)": "[X {}]", r"o ?[,:]? ?(-?\d+)": "[O {}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{mark} {cell}]" for cell in _empty_cells(self.data["board"]) for mark in "XO"]


class UltimateTicTacToe(Rules):
    env_class = CorrectedUltimateEnv
    moves = {TWO_NUMBERS: "[{} {}]", r"(\d)(\d)": "[{} {}]"}

    def legal_moves(self) -> list[str]:
        return [
            f"[{number} {cell}]"
            for number, board in enumerate(self.data["board"])
            if self.data["next_micro_board"] in (None, number)
            for cell in _empty_cells(board, " ")
        ]
