from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.marking import empty_cells
from arena_games.rules.rounds import by_seat
from arena_games.rules.squares import TWO_NUMBERS
from arena_games.textarena_compat.ta.envs.UltimateTicTacToe.env import UltimateTicTacToeEnv

_WON = {"O": "orange", "X": "water"}


class CorrectedUltimateEnv(UltimateTicTacToeEnv):
    def _is_draw(self) -> bool:
        """Return whether every small board is full.

        The library waits for every small board to be won, which a drawn one never is.
        """
        return all(map(self._board_is_full, self.state.game_state["board"]))

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}"
            "Three in a row takes a mini-board, and three mini-boards in a row win the game. "
            "If you are sent to a mini-board that is taken or full, you may play in any other."
        )


class UltimateTicTacToe(Rules):
    env_class = CorrectedUltimateEnv
    moves = {TWO_NUMBERS: "[{} {}]", r"(\d)(\d)": "[{} {}]"}

    def legal_moves(self) -> list[str]:
        return [
            f"[{number} {cell}]"
            for number, board in enumerate(self.data["board"])
            if self.data["next_micro_board"] in (None, number)
            for cell in empty_cells(board, " ")
        ]

    def display(self, seat: int | None) -> d.Display:
        data = self.data

        def cell(row: int, column: int) -> d.Item:
            number = row // 3 * 3 + column // 3
            mark = data["board"][number][row % 3][column % 3].strip()
            settled = data["macro_board"][row // 3][column // 3].strip()
            is_next = number == data["next_micro_board"] and not self.state.done
            tones = [
                f"seat{'OX'.index(mark)}" if mark else "",
                _WON.get(settled, "dim") if settled else "last" * is_next,
            ]
            key = f"{number} {row % 3 * 3 + column % 3}"
            name = ", ".join(
                filter(None, [mark or "empty", settled and f"board settled: {settled}"])
            )
            return d.item(
                mark, " ".join(filter(None, tones)), key=key, label="" if mark else key, name=name
            )

        return d.display(
            d.tracks(by_seat("OX")),
            d.grid(([cell(row, column) for column in range(9)] for row in range(9)), boxes=(3, 3)),
        )
