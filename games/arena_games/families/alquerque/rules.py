from typing import Any

from arena_games import display as d
from arena_games.rules.moving import FROM_THEN_TO, Moving
from arena_games.rules.rounds import by_seat
from arena_games.rules.squares import DIRECTIONS, FROM_TO, TWO_NUMBERS, holding, mark_at
from arena_games.textarena_compat.ta.envs.Alquerque.env import AlquerqueEnv, rc_to_coord


class CorrectedAlquerqueEnv(AlquerqueEnv):
    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            "Steps and jumps may be straight or diagonal, and a jump may go in any direction. "
            "If you cannot move on your turn, you lose. At the move limit the higher score wins."
        )

    def _has_legal_move(self, pid: int) -> bool:
        """Return whether a seat can move, which the seat that has just moved always can.

        That seat is not stuck yet, since the opponent's reply may free it.
        """
        return bool(pid == self.state.current_player_id or super()._has_legal_move(pid))


class Alquerque(Moving):
    env_class = CorrectedAlquerqueEnv
    moves = {FROM_TO: "[{} {}]", TWO_NUMBERS: "[{} {}]"}

    def legal_moves(self) -> list[str]:
        board, seat = self.data["board"], self.to_move
        moves = []
        for row, column in holding(board, "RB"[seat]):
            for down, right in DIRECTIONS:
                jumps = mark_at(board, row + down, column + right) == "BR"[seat]
                target = row + down * (1 + jumps), column + right * (1 + jumps)
                forward = (down, right) in self.env.forward_dirs[seat]
                if (jumps or forward) and mark_at(board, *target) == "":
                    moves.append(f"[{rc_to_coord(row, column)} {rc_to_coord(*target)}]")
        return moves

    def display(self, seat: int | None) -> d.Display:
        turns = {"Turns played": (self.data["move_count"], self.env.MAX_MOVES)}
        return d.display(
            d.tracks(by_seat(self.data["score"]) | turns, "Points"),
            self.pieces(self.data["board"], "RB", ("Red", "Blue"), flipped=seat == 1),
            picks=FROM_THEN_TO,
        )
