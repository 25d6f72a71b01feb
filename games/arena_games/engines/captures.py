"""Alpha-beta search for games that the side with more captures wins after a set number of moves."""

import math
import random
from dataclasses import dataclass

from arena_games.engines import Position
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree, bitboard


class Capturing(Tree):
    """The search tree of a game that is won by capturing more pieces.

    A state is the pieces of the side on turn, the other side's pieces, the seat on turn and the
    moves left. A move has a bit for the square that it leaves, the one that it reaches and what it
    captures.
    """

    def placing(self, pieces: int, seat: int) -> float:
        """Return the positional value of the pieces' squares, in units of one piece."""
        raise NotImplementedError

    def ending(self, state: State) -> float | None:
        own, other, _, left = state[:4]
        if own and left:
            return None
        lead = own.bit_count() - other.bit_count()
        return min(lead, 1) if lead >= 0 and self.moves(state) else -1

    def guess(self, state: State) -> float:
        own, other, seat = state[:3]
        placing = self.placing(own, seat) - self.placing(other, 1 - seat)
        return 0.9 * math.tanh((own.bit_count() - other.bit_count() + placing) / 4)


@dataclass(frozen=True, kw_only=True)
class CapturesEngine(AlphaBeta):
    tree: Capturing
    marks: str
    """Each seat's letter on the rules' board."""

    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        rules, seat = position.imagine(random.Random(0)).rules, position.seat
        board, left = rules.data["board"], rules.env.MAX_MOVES - rules.data["move_count"]
        own, other = (bitboard(board, self.marks[side]) for side in (seat, 1 - seat))
        state, size = (own, other, seat, left), len(board)
        moves = self.tree.moves(state)

        def after(action: str) -> State:
            ends = sum(
                1 << (size - int(rank)) * (size + 1) + ord(file) - ord("a")
                for file, rank in map(tuple, action[1:-1].split())
            )
            return self.tree.after(state, next(move for move in moves if move & ends == ends))

        return self.tree, {action: after(action) for action in position.legal}
