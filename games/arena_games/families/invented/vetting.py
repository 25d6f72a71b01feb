"""Vetting a rule set in quick matches, to see whether it is worth playing.

It counts work and never time, so every machine comes to the same verdict. Any change here changes
what seeds deal, and so needs a new rules version.
"""

from contextlib import suppress
from dataclasses import replace
from random import Random

from arena_games.families.invented.geometry import ROW
from arena_games.families.invented.interpreter import Interpreter, Move, State
from arena_games.families.invented.parts import Goal, Kind, RuleSet
from arena_games.families.invented.solver import OutOfWorkError, Solver

Match = list[tuple[State, list[Move], Move, State]]
"""A list of turns, each a position, its legal moves, the move made and the next position."""

FEWEST_MOVES = {"small": 5, "medium": 8, "large": 11}
"""The shortest average length, by size, that a match between random players may have."""
_RANDOM_MATCHES, _SKILL_MATCHES, _CAREFUL_MATCHES = 16, 12, 8
_SLIPS = 0.1
"""The share of random moves when careful players meet.

Without them, all their matches could be the same.
"""
_FEWEST_CHOICES = 2.5
_ENDGAME_MOVES, _ENDGAME_POSITIONS = 6, 40
_MOVES_WEIGHED = 10
_WON_AT_ONCE = (Goal.MAKE_SHAPE, Goal.GET_HOME, Goal.CAPTURE_SOME)
_SETUP_WORK = 150


class Vetting:
    """Vets rule sets, until it has used up its work and raises `OutOfWorkError`.

    A unit of work is about one position. `thoroughness` multiplies the number of matches.
    """

    def __init__(self, rng: Random, size: str, work: float, thoroughness: int = 1) -> None:
        self._rng, self._size, self._thoroughness = rng, size, thoroughness
        self.work_left = work

    def fault(self, rules: RuleSet) -> str:
        """Return the first thing that is wrong with a rule set, or nothing."""
        self._spend(_SETUP_WORK)
        self._game = Interpreter(rules)
        self._solver = Solver(self._game)
        return self._fault_in_random_play() or self._fault_in_careful_play()

    def _fault_in_random_play(self) -> str:
        game, count = self._game, _RANDOM_MATCHES * self._thoroughness
        if len(game.moves(game.start)) < 2:
            return "There is little to choose."
        matches = [self._random_match() for _ in range(count)]
        turns, ends = sum(map(len, matches)), [match[-1][-1] for match in matches]
        self._length = turns / count
        if self._length < FEWEST_MOVES[self._size]:
            return "It is over too soon."
        if sum(len(turn[1]) for match in matches for turn in match) < _FEWEST_CHOICES * turns:
            return "There is little to choose."
        if not count / 4 <= sum(map(game.winner, ends)) <= count * 3 / 4:
            return "One side nearly always wins between random players."
        if sum(map(self._misses_the_goal, ends)) > count / 2:
            return "Its goal seldom decides it."
        rules = game.rules
        plainer = [replace(rules, limit=None), replace(rules, effect=None)]
        for plain in (*plainer, replace(rules, extra_moves=False)):
            if plain != rules and self._count_unlike(plain, matches) < count / 2:
                return "A twist seldom changes play."
        return ""

    def _misses_the_goal(self, ended: State) -> bool:
        is_stuck = ended.winner is None and self._game.rules.goal in _WON_AT_ONCE
        return is_stuck or self._game.is_tied(ended)

    def _count_unlike(self, plain: RuleSet, matches: list[Match]) -> int:
        """Return how many of the matches have a turn that these plainer rules would change."""
        self._spend(_SETUP_WORK)
        game = Interpreter(plain)

        def differs(state: State, moves: list[Move], move: Move, after: State) -> bool:
            self._spend(1)
            if plain.limit is not self._game.rules.limit:
                return len(game.moves_without_limit(state)) != len(moves)
            return game.after(state, move) != after

        return sum(any(differs(*turn) for turn in match) for match in matches)

    def _fault_in_careful_play(self) -> str:
        lost = 0
        for number in range(_SKILL_MATCHES * self._thoroughness):
            lost += self._winner_with_care([number % 2]) != number % 2
            if lost > self._thoroughness:
                return "Skill hardly beats chance."
        wins = [0, 0]
        for _ in range(_CAREFUL_MATCHES * self._thoroughness):
            wins[self._winner_with_care([0, 1])] += 1
            if min(wins) > self._thoroughness:
                return ""
        return "One side nearly always wins between careful players."

    def _random_match(self) -> Match:
        game, state, match = self._game, self._game.start, Match()
        while moves := game.moves(state):
            move = self._rng.choice(moves)
            match.append((state, moves, move, state := game.after(state, move)))
        self._spend(3 * len(match))
        return match

    def _winner_with_care(self, careful_seats: list[int]) -> int:
        game, state, made = self._game, self._game.start, 0
        while moves := game.moves(state):
            self._spend(3)
            slips = len(careful_seats) > 1 and self._rng.random() < _SLIPS
            if state.seat in careful_seats and len(moves) > 1 and not slips:
                state = self._after_a_careful_move(state, moves, made)
            else:
                state = game.after(state, self._rng.choice(moves))
            made += 1
        return game.winner(state)

    def _after_a_careful_move(self, state: State, moves: list[Move], made: int) -> State:
        """Return the position after a careful player's move.

        That player takes a win that is in sight, and otherwise gains the most without allowing a
        win at once.
        """
        game, seat = self._game, state.seat
        moves = self._rng.sample(moves, len(moves))
        is_sudden = game.rules.goal in _WON_AT_ONCE
        options = [
            game.after(state, move) for move in moves[: None if is_sudden else _MOVES_WEIGHED]
        ]
        self._spend(2 * len(options))
        if won := next((after for after in options if after.winner == seat), None):
            return won
        if made >= self._length - _ENDGAME_MOVES and (won := self._solved_win(options, seat)):
            return won
        options.sort(key=lambda after: -self._promise(after, seat))
        threat = None
        for after in options if is_sudden else ():
            if after.winner is not None:
                continue
            if after.seat == seat or not (threat := self._winning_move(after, threat)):
                return after
        return options[0]

    def _solved_win(self, options: list[State], seat: int) -> State | None:
        solver, won = self._solver, None
        solver.work_left = _ENDGAME_POSITIONS
        with suppress(OutOfWorkError):
            won = next((after for after in options if solver.winner(after) == seat), None)
        self._spend(3 * (_ENDGAME_POSITIONS - solver.work_left))
        return won

    def _winning_move(self, state: State, likeliest: Move | None) -> Move | None:
        moves = self._game.moves(state)
        self._spend(2)
        for move in [likeliest, *moves] if likeliest and likeliest in moves else moves:
            self._spend(1)
            if self._game.after(state, move).winner == state.seat:
                return move
        return None

    def _promise(self, state: State, seat: int) -> int:
        """Return a rough measure of how well the seat stands."""
        game, rules = self._game, self._game.rules
        own, other = (state.own, state.other) if state.seat == seat else (state.other, state.own)
        if state.winner is not None:
            return 1000 if state.winner == seat else -1000
        if rules.goal in (Goal.MAKE_SHAPE, Goal.AVOID_SHAPE):
            pairs = sum((own & own >> way[0]).bit_count() for way in game.ways)
            return pairs if rules.goal is Goal.MAKE_SHAPE else -pairs
        scores = game.scores(state)
        promise = 10 * (scores[seat] - scores[1 - seat]) + 3 * (state.seat == seat)
        if rules.kind is Kind.RACE and own:
            leader = (own & -own if seat else own).bit_length() // ROW
            promise += (rules.height - 1 - leader if seat else leader) - 2 * other.bit_count()
        return promise

    def _spend(self, work: float) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise OutOfWorkError
