from typing import Any

from arena_games import display as d
from arena_games.rules.messages import show_board
from arena_games.rules.moving import FROM_THEN_TO, Moving
from arena_games.rules.squares import FROM_TO, holding, unseen_board
from arena_games.textarena_compat.ta.envs.Breakthrough.env import BreakthroughEnv


class CorrectedBreakthroughEnv(BreakthroughEnv):
    def moves_of(self, seat: int) -> list[str]:
        files, forward = self._col_to_file, -1 if seat else 1
        return [
            f"[{files[column]}{row + 1}{files[target]}{row + forward + 1}]"
            for row, column in holding(self.state.game_state["board"], "WB"[seat])
            for target in (column - 1, column, column + 1)
            if self._is_on_board(row + forward, target)
            and self._is_valid_move(seat, row, column, row + forward, target)
        ]

    def _generate_player_prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._generate_player_prompt(player_id, game_state)}\n"
            "Each side starts with its two nearest rows full. "
            "If you cannot move on your turn, you lose."
        )

    def _check_winner(self) -> None:
        super()._check_winner()
        state, seat = self.state, self.state.current_player_id
        if not state.done and not state.made_invalid_move and not self.moves_of(1 - seat):
            state.set_winner(seat, f"{state.role_mapping[1 - seat]} cannot move.")
        if state.done:
            show_board(state, self._render_board())


class Breakthrough(Moving):
    env_class = CorrectedBreakthroughEnv
    moves = {FROM_TO: "[{}{}]"}

    def legal_moves(self) -> list[str] | None:
        """Return the legal moves, or None in the blind game.

        A list there would show the position that players have to remember.
        """
        return self.env.moves_of(self.to_move) if self.env.is_open else None

    def display(self, seat: int | None) -> d.Display:
        if not self.env.is_open:
            return unseen_board(" to ".join(self.last_squares), "A move, such as a2a3")
        # The rules tell Black to move down, so its board is not turned round.
        board = self.pieces(self.data["board"][::-1], "WB", ("White", "Black"), flipped=False)
        return d.display(board, picks=FROM_THEN_TO)
