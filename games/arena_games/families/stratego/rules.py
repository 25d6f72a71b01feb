from collections.abc import Iterator
from itertools import product
from typing import Any

from arena_games import display as d
from arena_games.rules.messages import show_board
from arena_games.rules.moving import FROM_THEN_TO, Moving
from arena_games.rules.squares import FROM_TO, Square
from arena_games.textarena_compat.ta.envs.Stratego.env import StrategoEnv

_SIZE = 10
_HOME_ROWS = 4
_SIGNS = {"Bomb": "B", "Flag": "F"}
_LEGEND = (
    "The higher number wins: 10 Marshal (MS), 9 General (GN), 8 Colonel (CL), 7 Major (MJ), "
    "6 Captain (CP), 5 Lieutenant (LT), 4 Sergeant (SG), 3 Miner (MN), 2 Scout (SC), 1 Spy (SP). "
    "B is a Bomb (BM), and F the Flag (FL)."
)


def _name(square: Square) -> str:
    return f"{chr(ord('A') + square[0])}{square[1]}"


class CorrectedStrategoEnv(StrategoEnv):
    def __init__(self, max_turns: int = 1000) -> None:
        """Create the game with a turn limit.

        The library has none, and careful players need never meet.
        """
        super().__init__()
        self.max_turns = max_turns

    def step(self, action: str) -> Any:
        state, seat, turn = self.state, self.state.current_player_id, self.state.turn
        _, info = super().step(action)
        if state.turn == turn:
            return state.done, info
        if state.done:
            # Set the reason again, since the library gives it as a list.
            state.set_winner(seat, f"Player {seat} captured the Flag.")
        elif not self._has_movers(seat) and not self._has_movers(1 - seat):
            state.set_draw("Neither player has a piece that moves.")
        elif not any(self.moves_of(1 - seat)):
            state.set_winner(seat, f"Player {1 - seat} cannot move.")
        elif not self._has_movers(seat):
            state.set_winner(1 - seat, f"Player {seat} has no piece that moves.")
        elif state.turn >= self.max_turns:
            state.set_draw(f"Nobody won in {self.max_turns} turns.")
        return state.done, info

    def moves_of(self, seat: int) -> Iterator[str]:
        for row, column in self._movers(seat):
            reach = _SIZE if self.board[row][column]["rank"] == "Scout" else 1
            for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                for length in range(1, reach + 1):
                    to = row + down * length, column + right * length
                    if min(to) < 0 or max(to) >= _SIZE or to in self.lakes:
                        break
                    if self._owner(to) != seat:
                        yield f"[{_name((row, column))} {_name(to)}]"
                    if self._owner(to) is not None:
                        break

    def _owner(self, square: Square) -> int | None:
        piece = self.board[square[0]][square[1]]
        return piece["player"] if isinstance(piece, dict) else None

    def _squares_of(self, seat: int) -> Iterator[Square]:
        return (at for at in product(range(_SIZE), range(_SIZE)) if self._owner(at) == seat)

    def _movers(self, seat: int) -> Iterator[Square]:
        for row, column in self._squares_of(seat):
            if self.board[row][column]["rank"] not in ("Bomb", "Flag"):
                yield row, column

    def _has_movers(self, seat: int) -> bool:
        return any(self._movers(seat))

    def _check_winner(self) -> None:
        """Do nothing, since `step` decides the winner.

        The library's check fails once a Bomb is defused, and overlooks seat 0's win.
        """

    def _populate_board(self) -> Any:
        """Set up both armies, giving seat 1 a mirrored army that was drawn for seat 0.

        The library would set seat 1's Bombs further back.
        """
        super()._populate_board()
        for row, pieces in enumerate(StrategoEnv()._populate_board()[:_HOME_ROWS]):
            self.board[-1 - row] = [piece | {"player": 1} for piece in pieces]
        return self.board

    def _validate_move(
        self, player_id: int, src_row: int, src_col: int, dest_row: int, dest_col: int
    ) -> bool:
        if (src_row, src_col) in self.lakes:
            self.state.set_invalid_move("There is no piece in a lake.")
            return False
        return bool(super()._validate_move(player_id, src_row, src_col, dest_row, dest_col))

    def _observe_current_state(self) -> None:
        """Show the board only to the seat on turn.

        The library reveals that seat's ranks to everybody.
        """
        seat = self.state.current_player_id
        moves = ", ".join(self.moves_of(seat))
        board = f"Current Board:\n\n{self._render_board(seat)}\nAvailable Moves: {moves}"
        show_board(self.state, board, seat)

    def _generate_player_prompt(self, player_id: int, game_state: Any) -> str:
        prompt: str = super()._generate_player_prompt(player_id, game_state)
        notes = (
            "- A Scout may move any distance in a straight line over empty squares.\n"
            "- From high to low: MS Marshal, GN General, CL Colonel, MJ Major, CP Captain, "
            "LT Lieutenant, SG Sergeant, MN Miner, SC Scout, SP Spy. BM is a Bomb, FL the Flag.\n"
            f"- If you cannot move, you lose. After {self.max_turns} turns the game is drawn.\n"
        )
        prompt = prompt.replace("is already occupied", "is not occupied")
        return prompt.replace("Notes:\n", f"Notes:\n{notes}")


class Stratego(Moving):
    env_class = CorrectedStrategoEnv
    moves = {FROM_TO: "[{} {}]"}

    def spell(self, text: str) -> str | None:
        move = super().spell(text)
        return move and move.upper()

    def legal_moves(self) -> list[str]:
        return list(self.env.moves_of(self.to_move))

    def display(self, seat: int | None) -> d.Display:
        def square(row: int, column: int) -> d.Item:
            piece, last = (
                self.env.board[row][column],
                "last" * (_name((row, column)) in self.last_squares),
            )
            if not isinstance(piece, dict):
                return d.item("", "water" if (row, column) in self.env.lakes else last)
            rank, owner = piece["rank"], piece["player"]
            tone = f"seat{owner} {last}".strip()
            if owner != seat and not self.state.done:
                return d.item("", tone)
            text = _SIGNS.get(rank) or self.env.piece_ranks[rank]
            return d.item(text, tone, name=f"Player {owner}'s {rank}")

        order = range(_SIZE)[:: -1 if seat == 0 else 1]
        return d.display(
            d.grid(
                ([square(row, column) for column in order] for row in order),
                key="{row}{col}",
                row_labels=(chr(ord("A") + row) for row in order),
                col_labels=order,
            ),
            d.note(_LEGEND),
            picks=FROM_THEN_TO,
        )
