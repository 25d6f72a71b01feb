"""Perfect play of Chopsticks, which counts the turns that are left before the game is drawn."""

import random

from arena_games.engines import Position
from arena_games.engines.alpha_beta import State, Tree
from arena_games.engines.exact import ExactSolver

_FINGERS = range(5)
_SPLIT = 4


class _Chopsticks(Tree):
    """The search tree of Chopsticks.

    A state is the mover's hands, the other side's hands and the turns left. An attack is twice the
    hand plus its target. A split is `_SPLIT` plus the left hand's fingers.
    """

    def ending(self, state: State) -> float | None:
        return -1 if not any(state[:2]) else None if state[4] else 0

    def moves(self, state: State) -> list[int]:
        attacks = [move for move in range(_SPLIT) if state[move // 2] and state[2 + move % 2]]
        lefts = (left for left in _FINGERS if sum(state[:2]) - left in _FINGERS)
        return attacks + [_SPLIT + left for left in lefts if left != state[0]]

    def after(self, state: State, move: int) -> State:
        own, other = [*state[:2]], [*state[2:4]]
        if move >= _SPLIT:
            own = [move - _SPLIT, sum(own) - (move - _SPLIT)]
        else:
            fingers = other[move % 2] + own[move // 2]
            other[move % 2] = fingers if fingers in _FINGERS else 0
        return *other, *own, state[4] - 1


class ChopsticksSolver(ExactSolver):
    def states_after(self, position: Position) -> dict[str, State]:
        rules, seat = position.imagine(random.Random(0)).rules, position.seat
        hands = rules.data["hands"]
        state = *hands[seat], *hands[1 - seat], rules.env.max_turns - rules.state.turn
        return {move: self.tree.after(state, _number_of(move)) for move in position.legal}


def _number_of(move: str) -> int:
    verb, first, second = move[1:-1].split()
    return _SPLIT + int(first) if verb == "split" else 2 * int(first) + int(second)


ENGINE = ChopsticksSolver(tree=_Chopsticks())
