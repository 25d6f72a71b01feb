"""Chess on the `chess` package. The library's own does not compile on Python 3.11."""

import re
from typing import Any

import chess

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import describe, echo, refuse, show_board
from arena_games.rules.squares import unseen_board
from arena_games.steps import View
from arena_games.textarena_compat import ta

_SIDES = {0: "White", 1: "Black"}
_FIGURINES = str.maketrans(
    "\u2654\u2655\u2656\u2657\u2658\u265a\u265b\u265c\u265d\u265e\xd7",
    "KQRBNKQRBNx",
    "\u2659\u265f",
)
_MOVE = re.compile(
    r"(?:\d{1,3} ?[.\u2026]+ ?)?"  # A move number.
    r"([kqrbnp]?[a-h]?[1-8]?(?: ?[-x:] ?| to | )?[a-h][1-8](?:[=/(]?[qrbn]\)?)?"
    r"|[o0](?: ?- ?[o0]){1,2})[+#]?(?: ?\(?e\.? ?p\.?\)?)? ?[+#!?]*",
    re.IGNORECASE,
)


class ChessEnv(ta.Env):
    def __init__(self, is_open: bool, max_turns: int, show_valid: bool) -> None:
        self.is_open, self.max_turns, self.show_valid = is_open, max_turns, show_valid

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.board = chess.Board()
        self.played: list[str] = []
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={}, player_prompt_function=self._rules, role_mapping=_SIDES)
        self._show()

    def _rules(self, player_id: int, game_state: Any) -> str:
        return (
            f"This is a game of Chess, and you have {_SIDES[player_id]}.\n"
            "Give each move in square brackets, in UCI notation such as [e2e4] or [a7a8q]. "
            "Standard algebraic notation such as [Nf3] is understood too.\n"
            f"A game still undecided after {self.max_turns // 2} moves each is a draw."
        )

    def step(self, action: str) -> Any:
        seat, uci = self.state.current_player_id, action[1:-1]
        echo(self.state, action)
        if uci not in self.legal():
            return refuse(self.state, f"{action} is not one legal move in this position.")
        self.played.append(self.board.san_and_push(chess.Move.from_uci(uci)))
        said = f"Player {seat} played {uci}."
        describe(self.state, said)
        self._show()
        if self.board.is_checkmate():
            self.state.set_winner(seat, f"{_SIDES[seat]} gave checkmate.")
        elif outcome := self.board.outcome():
            self.state.set_draw(f"A draw by {outcome.termination.name.lower().replace('_', ' ')}.")
        elif self.board.is_repetition():
            self.state.set_draw("A draw by threefold repetition.")
        elif self.board.is_fifty_moves():
            self.state.set_draw("A draw by the fifty-move rule.")
        elif len(self.played) >= self.max_turns:
            self.state.set_draw(f"A draw: {self.max_turns // 2} moves each were played.")
        return self.state.step()

    def legal(self) -> list[str]:
        return sorted(move.uci() for move in self.board.legal_moves)

    def _show(self) -> None:
        parts = ["The board is not shown. Keep track of it from the moves."]
        if self.is_open:
            ranks = [f"{8 - i} | {row}" for i, row in enumerate(str(self.board).splitlines())]
            parts = ["Current board:", *ranks, "    a b c d e f g h"]
        if self.show_valid:
            parts.append("Valid moves: " + ", ".join(f"[{move}]" for move in self.legal()))
        show_board(self.state, "\n".join(parts))


class Chess(Rules):
    env_class = ChessEnv

    def spell(self, text: str) -> str | None:
        """Return the move in UCI if the text names one legal move.

        Any other text in the shape of a move is returned as written, so that it is refused.
        """
        if not (match := _MOVE.fullmatch(text.translate(_FIGURINES))):
            return None
        written = re.sub(r" to |[ :/()]", "", match[1])
        # "bxc3" is a pawn's move if there is one, and only then a bishop's.
        readings = (written, written.lower(), written.capitalize(), written.upper())
        for reading in (*readings, written.lower().removeprefix("p")):
            try:
                return f"[{self.env.board.parse_san(reading).uci()}]"
            except chess.InvalidMoveError:
                continue
            except ValueError:
                if reading[0] != "b":  # "Bxc3" must not become a pawn's move for being illegal.
                    break
        return f"[{written}]"

    def legal_moves(self) -> list[str] | None:
        return [f"[{move}]" for move in self.env.legal()] if self.env.is_open else None

    def view(self, seat: int | None) -> View:
        board = self.env.board
        view: View = {"last_san": self.env.played[-1] if self.env.played else None}
        if self.env.is_open:
            view |= {
                "board": [
                    [cell.strip(".") for cell in row.split()] for row in str(board).splitlines()
                ],
                "fen": board.fen(),
                "last_move": board.peek().uci() if board.move_stack else None,
                "check": board.is_check(),
            }
        return view

    def display(self, seat: int | None) -> d.Display | None:
        if self.env.is_open:
            return None
        played = self.env.played
        last = f"{(len(played) + 1) // 2}. {played[-1]}" if len(played) % 2 else ""
        if played and not last:
            last = f"{len(played) // 2}... {played[-1]}"
        return unseen_board(last, "A move, such as e4 or g1f3")
