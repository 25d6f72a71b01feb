import re

from arena_games import display as d
from arena_games.families.invented import dealing, wording
from arena_games.families.invented.geometry import COLUMNS, Squares, at
from arena_games.families.invented.interpreter import Interpreter, interpreter_of
from arena_games.families.invented.parts import COUNTED, Goal, Kind
from arena_games.rules.own import OwnRules, require
from arena_games.rules.squares import FROM_TO
from arena_games.steps import View

_TWO_CLICKS = {r"\[(\w\d) (\w\d)\]": ["{0}", "{1}"]}
_ONE_COUNTER = {r"\[(\w\d)\]": ["{0}", "Take just one counter"]}
_REASONS = {
    Goal.MAKE_SHAPE: "Player {winner} formed the shape, and wins.",
    Goal.AVOID_SHAPE: "Player {loser} formed the shape, and loses.",
    Goal.GET_HOME: "Player {winner} brought enough pieces home, and wins.",
    Goal.CAPTURE_SOME: "Player {winner} captured enough pieces, and wins.",
}


class Invented(OwnRules):
    last_squares: Squares = 0

    def reset(self, seats: int, seed: int) -> None:
        self.rule_set = dealing.dealt(self.game.options["size"], seed)
        super().reset(seats, seed)

    @property
    def interpreter(self) -> Interpreter:
        """The rule set's interpreter.

        It is looked up each time, so copies of the match share it.
        """
        return interpreter_of(self.rule_set)

    def deal(self) -> None:
        self.position = self.interpreter.start

    def prompt(self, seat: int) -> str:
        return wording.rules_for(seat, self.interpreter)

    def spell(self, text: str) -> str | None:
        if not (found := re.fullmatch(rf"{FROM_TO}|([a-z]\d\d?)", text.lower(), re.ASCII)):
            return None
        squares = [square for square in found.groups() if square]
        is_taking = self.rule_set.kind is Kind.TAKING
        return f"[{' '.join(sorted({*squares}) if is_taking else squares)}]"

    def legal_moves(self) -> list[str]:
        return [move.action for move in self.interpreter.moves(self.position)]

    def play(self, seat: int, action: str) -> None:
        game = self.interpreter
        moves = {move.action: move for move in game.moves_without_limit(self.position)}
        require(action in moves, "That move cannot be made in this position.")
        if self.rule_set.limit:
            require(moves[action] in game.moves(self.position), wording.limit_of(self.rule_set))
        self.echo(action)
        self.position = game.after(self.position, moves[action])
        self.last_squares = moves[action].squares
        self.pass_to(self.position.seat)
        if not game.moves(self.position):
            winner = game.winner(self.position)
            self.finish([1 if each == winner else -1 for each in self.seats], self._reason(winner))
        elif self.position.seat == seat:
            self.describe(f"Player {seat} has earned another turn.")

    def board(self, seat: int) -> str:
        rules, width = self.rule_set, 2 if self.rule_set.stars else 1
        lines = [
            f"{row}  {' '.join(self._written(square).ljust(width) for square in squares)}"
            for row, squares in self._rows()
        ]
        lines.append(f"   {' '.join(column.ljust(width) for column in COLUMNS[: rules.width])}")
        if rules.kind is not Kind.TAKING:
            lines.append(f"You are {wording.MARKS[seat]}.")
        if rules.goal in wording.SCORES:
            lines.append(self._scores())
        return "\n".join(line.rstrip() for line in lines)

    def view(self, seat: int | None) -> View:
        has_scores = self.rule_set.goal in wording.SCORES
        return {
            "board": [[*map(self._written, squares)] for _, squares in self._rows()],
            "scores": [*self.interpreter.scores(self.position)] if has_scores else [],
        }

    def display(self, seat: int | None) -> d.Display:
        rules, is_taking = self.rule_set, self.rule_set.kind is Kind.TAKING
        score = wording.SCORES.get(rules.goal)
        return d.display(
            d.grid(
                (map(self._drawn, squares) for _, squares in self._rows()),
                key="{col}{row}",
                row_labels=range(rules.height, 0, -1),
                col_labels=COLUMNS[: rules.width],
                sides="" if is_taking else wording.MARKS,
            ),
            d.scores({score: self.interpreter.scores(self.position)}) if score else None,
            picks=_TWO_CLICKS | _ONE_COUNTER if is_taking else _TWO_CLICKS,
            any_order=is_taking,
        )

    def _rows(self) -> list[tuple[int, list[Squares]]]:
        width, height = self.rule_set.width, self.rule_set.height
        return [(n + 1, [at(column, n) for column in range(width)]) for n in range(height)][::-1]

    def _written(self, square: Squares) -> str:
        mark = wording.mark_on(square, self.rule_set, self.position)
        return mark + wording.STAR * bool(square & self.rule_set.stars)

    def _drawn(self, square: Squares) -> d.Item:
        mark = wording.mark_on(square, self.rule_set, self.position)
        star = "★" * bool(square & self.rule_set.stars)
        last = " last" * bool(square & self.last_squares)
        if mark == wording.BLOCKED:
            return d.item("", "wall")
        if mark == wording.EMPTY:
            return d.item("", last.strip(), note=star)
        if mark == wording.COUNTER:
            return d.item("●", last.strip(), note=star, name="counter")
        return d.item(mark, f"seat{wording.MARKS.index(mark)}{last}", note=star)

    def _scores(self) -> str:
        first, second = self.interpreter.scores(self.position)
        name = wording.SCORES[self.rule_set.goal]
        return f"{name}: {first} for Player 0, and {second} for Player 1."

    def _reason(self, winner: int) -> str:
        goal, ended = self.rule_set.goal, self.position
        if ended.winner is not None:
            return _REASONS[goal].format(winner=winner, loser=1 - winner)
        is_tied = self.interpreter.is_tied(ended)
        if goal in COUNTED:
            return f"{self._scores()} Player {winner} wins{' a tie' * is_tied}."
        if is_tied:
            return f"Nobody formed the shape, so Player {winner} wins."
        outcome = "wins" if winner == ended.seat else "loses"
        return f"Player {ended.seat} has no legal move, and {outcome}."
