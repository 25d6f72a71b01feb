"""Our own rules of checkers, as the library's do not load on Python 3.11. Both are simplified."""

from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import echo, refuse, show_board
from arena_games.rules.squares import TWO_NUMBER_PAIRS, holding, mark_at
from arena_games.textarena_compat import ta

_SIZE = 8
_EMPTY = "."
_PIECES = ("rR", "bB")
_COLOURS = {0: "Red", 1: "Black"}
_ROW_STEPS = {"r": (-1,), "b": (1,), "R": (-1, 1), "B": (-1, 1)}
_LOOKS = {
    "r": d.item("", "seat0"),
    "b": d.item("", "seat1"),
    "R": d.item("♛", "seat0", name="Player 0's king"),
    "B": d.item("♛", "seat1", name="Player 1's king"),
}


class CheckersEnv(ta.Env):
    def __init__(self, max_turns: int) -> None:
        self.max_turns = max_turns

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.board = [
            [piece if (row + column) % 2 else _EMPTY for column in range(_SIZE)]
            for row, piece in enumerate("bbb..rrr")
        ]
        self.state = ta.TwoPlayerState(num_players, seed)
        self.state.reset({}, self._prompt, dict(_COLOURS))
        self._show()

    def step(self, action: str) -> Any:
        state, seat, board = self.state, self.state.current_player_id, self.board
        echo(state, action)
        if action not in self.moves_of(seat):
            return refuse(state, "None of your pieces can make that step or jump.")
        row, column, to_row, to_column = map(int, action[1:-1].split())
        piece, board[row][column] = board[row][column], _EMPTY
        board[to_row][to_column] = piece.upper() if to_row in (0, _SIZE - 1) else piece
        if abs(to_row - row) == 2:
            board[(row + to_row) // 2][(column + to_column) // 2] = _EMPTY
        self._show()
        if not self.moves_of(1 - seat):
            state.set_winner(seat, f"{_COLOURS[1 - seat]} has no piece that can move.")
        elif state.turn + 1 >= self.max_turns:
            state.set_draw(f"Nobody won in {self.max_turns} turns.")
        return state.step()

    def moves_of(self, seat: int) -> list[str]:
        moves = []
        for row, column in holding(self.board, *_PIECES[seat]):
            for down in _ROW_STEPS[self.board[row][column]]:
                for right in (-1, 1):
                    neighbour = mark_at(self.board, row + down, column + right)
                    length = 2 if neighbour and neighbour in _PIECES[1 - seat] else 1
                    to_row, to_column = row + down * length, column + right * length
                    if mark_at(self.board, to_row, to_column) == _EMPTY:
                        moves.append(f"[{row} {column} {to_row} {to_column}]")
        return moves

    def _show(self) -> None:
        rows = (f"{number} | {'  '.join(row)}" for number, row in enumerate(self.board))
        header = "    " + "  ".join(map(str, range(_SIZE)))
        show_board(self.state, "\n".join(["Board:", header, *rows]))

    def _prompt(self, player_id: int, game_state: Any) -> str:
        man, king = _PIECES[player_id][0], _PIECES[player_id][1]
        return (
            f"You are Player {player_id} in Checkers. You play {_COLOURS[player_id]} ('{man}') "
            f"and move towards row {(_SIZE - 1) * player_id}.\n"
            "Give the row and column of a piece, then those of its target, as in "
            f"'{self.moves_of(player_id)[0]}'.\n"
            "A piece steps diagonally forward to an empty square, or captures by jumping "
            "diagonally forward over an enemy to an empty square. Captures are optional, and a "
            f"turn holds only one jump. On the far row a piece becomes a king ('{king}'), which "
            "may also step and jump backward.\n"
            f"If you cannot move, you lose. After {self.max_turns} turns the game is drawn."
        )


class Checkers(Rules):
    env_class = CheckersEnv
    moves = {TWO_NUMBER_PAIRS: "[{} {} {} {}]"}

    def legal_moves(self) -> list[str]:
        return list(self.env.moves_of(self.to_move))

    def display(self, seat: int | None) -> d.Display:
        board = self.env.board
        left = {
            f"Player {side}'s pieces": len([*holding(board, *_PIECES[side])]) for side in (0, 1)
        }
        return d.display(
            d.tracks({**left, "Turns played": (self.state.turn, self.env.max_turns)}),
            d.numbered_grid(
                ([_LOOKS.get(mark, "") for mark in row] for row in board),
                look="checkered",
                sides=_COLOURS.values(),
            ),
            picks={r"\[(\d \d) (\d \d)\]": ["{0}", "{1}"]},
        )
