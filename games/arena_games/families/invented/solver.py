"""Finds who wins a position with perfect play."""

import math

from arena_games.families.invented.interpreter import Interpreter, State


class OutOfWorkError(Exception):
    pass


class Solver:
    def __init__(self, game: Interpreter) -> None:
        self._game, self._winners = game, dict[State, int]()
        self.work_left = math.inf
        """How many more new positions the solver may visit before it raises `OutOfWorkError`."""

    def winner(self, state: State) -> int:
        if state.winner is not None:
            return state.winner
        if (winner := self._winners.get(state)) is not None:
            return winner
        if self.work_left <= 0:
            raise OutOfWorkError
        self.work_left -= 1
        game, seat = self._game, state.seat
        moves = game.moves(state)
        winner = 1 - seat if moves else game.winner(state)
        for move in moves:
            if self.winner(game.after(state, move)) == seat:
                winner = seat
                break
        self._winners[state] = winner
        return winner
