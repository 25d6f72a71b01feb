"""The reference bot for chess: it mates in one, wins what hangs and closes in on the king."""

import random

import chess

from arena_games.bots.choosing import best
from arena_games.steps import View

_VALUES = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 320, chess.ROOK: 500, chess.QUEEN: 900}
_MATE = 100_000


def reference(view: View, rng: random.Random) -> str:
    board = chess.Board(view["fen"])

    def worth(action: str) -> int:
        move = chess.Move.from_uci(action[1:-1])
        gain, progress = _material(board, move), _progress(board, move)
        board.push(move)
        replies = list(board.legal_moves)
        if replies:
            king_moves = sum(reply.from_square == board.king(board.turn) for reply in replies)
            threat = max(_threat(board, reply) for reply in replies)
            total = gain + progress - threat - 6 * king_moves
        else:
            total = _MATE if board.is_check() else -_VALUES[chess.ROOK]
        board.pop()
        return total

    return best(view["legal"], worth, rng)


def _material(board: chess.Board, move: chess.Move) -> int:
    taken = board.piece_type_at(move.to_square)
    return _VALUES.get(taken or 0, 0) + _VALUES.get(move.promotion or 0, 0)


def _threat(board: chess.Board, reply: chess.Move) -> int:
    """Return the material that the opponent wins by a reply, allowing for one recapture."""
    gain, risked = _material(board, reply), board.piece_type_at(reply.from_square)
    board.push(reply)
    if board.is_checkmate():
        gain = _MATE
    elif gain and board.is_attacked_by(board.turn, reply.to_square):
        gain -= _VALUES.get(risked or 0, 0)
    board.pop()
    return max(gain, 0)


def _progress(board: chess.Board, move: chess.Move) -> int:
    piece, their_king = board.piece_type_at(move.from_square), board.king(not board.turn)
    if piece == chess.KING or their_king is None:
        return -10
    if piece == chess.PAWN:
        return 6
    before, after = (
        chess.square_distance(s, their_king) for s in (move.from_square, move.to_square)
    )
    return 4 * (before - after)
