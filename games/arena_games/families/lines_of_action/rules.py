from collections.abc import Iterator
from typing import Any

from arena_games import display as d
from arena_games.rules.moving import FROM_THEN_TO, Moving
from arena_games.rules.squares import DIRECTIONS, FROM_TO, holding, mark_at
from arena_games.textarena_compat.ta.envs.LinesOfAction.env import LinesOfActionEnv

_MARKS = "OX"


class CorrectedLinesOfActionEnv(LinesOfActionEnv):
    def reset(self, num_players: int = 2, seed: int | None = None) -> None:
        super().reset(num_players, seed)
        # Positions are filed under the seat that moved last, but the first under seat 0.
        seen = self.state.game_state["rep_counter"]
        first = self._pos_hash()
        seen[f"{first[:-1]}1"] = seen.pop(first)

    def step(self, action: str) -> Any:
        state, seat, turn = self.state, self.state.current_player_id, self.state.turn
        _, info = super().step(action)
        if state.turn > turn and not (state.done and any(state.rewards.values())):
            if self._connected(_MARKS[1 - seat]):
                state.set_winner(1 - seat, f"The capture left Player {1 - seat} connected.")
            elif not any(self.moves_of(1 - seat)):
                state.set_winner(seat, f"Player {1 - seat} cannot move.")
        return state.done, info

    def moves_of(self, seat: int) -> Iterator[str]:
        board, enemy = self.state.game_state["board"], _MARKS[1 - seat]
        for row, column in holding(board, _MARKS[seat]):
            for down, right in DIRECTIONS:
                length = self._count_pieces_on_line(row, column, down, right)
                *path, end = ((row + down * n, column + right * n) for n in range(1, length + 1))
                if mark_at(board, *end) in ("", enemy) and all(
                    mark_at(board, *square) != enemy for square in path
                ):
                    yield f"[{self.rc_to_coord(row, column)}{self.rc_to_coord(*end)}]"

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            "You lose if you cannot move, or if your capture connects only your opponent. "
            "The third occurrence of a position draws, as do 60 moves without a capture."
        )


class LinesOfAction(Moving):
    env_class = CorrectedLinesOfActionEnv
    moves = {FROM_TO: "[{}{}]"}

    def legal_moves(self) -> list[str]:
        return list(self.env.moves_of(self.to_move))

    def display(self, seat: int | None) -> d.Display:
        return d.display(self.pieces(self.data["board"], "OX", flipped=False), picks=FROM_THEN_TO)
