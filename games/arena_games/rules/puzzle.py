"""The move limit and the scoring that games for one player share."""

from typing import ClassVar

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, echo
from arena_games.steps import NO_ACTION

BEST_UNSOLVED = 0.99
"""The most partial credit for an unsolved puzzle. It is below 1, which counts as a win."""

GAP = r"(?: ?, ?| )"
"""A pattern for the separator between the parts of a move."""

CELL = rf"\(?r?(\d+){GAP}c?(\d+)\)?"

DIRECTIONS = {"up|w": "[up]", "down|s": "[down]", "left|a": "[left]", "right|d": "[right]"}
STEPS = {"[up]": (-1, 0), "[down]": (1, 0), "[left]": (0, -1), "[right]": (0, 1)}
ARROWS = {
    r"\[left\]": ["← Left"],
    r"\[up\]": ["↑ Up"],
    r"\[down\]": ["↓ Down"],
    r"\[right\]": ["→ Right"],
}
"""The `picks` of a game that is played by DIRECTIONS."""

Cell = tuple[int, int]


def parts(action: str) -> list[str]:
    return action.strip("[]").replace(",", " ").split()


def numbers(action: str) -> list[int]:
    return [int(part) for part in parts(action)]


class Puzzle(Rules):
    addendum: ClassVar[str] = ""
    """Rules that `textarena`'s prompt leaves out.

    `{limit}` in the text stands for the move limit.
    """
    limited: ClassVar[bool] = False
    """Whether the match ends after `state.max_turns` moves. `textarena` would allow one more."""
    keeps_progress: ClassVar[bool] = False
    """Whether invalid moves end the match with its partial credit, rather than with 0.

    Only for games whose credit never falls. Elsewhere they would be a way to cash in early.
    """

    wrong_entry: str = ""
    """The last action, if it was a wrong guess at the solution."""

    def reset(self, seats: int, seed: int) -> None:
        super().reset(seats, seed)
        if self.addendum:
            announce(self.state, self.addendum.format(limit=self.state.max_turns))

    def step(self, action: str) -> None:
        state = self.state
        earns_credit = self.keeps_progress and state.turn > 0  # The deal alone is worth nothing.
        if reason := "No move was given." if action == NO_ACTION else self.objection(action):
            echo(state, action)
            state.set_invalid_move(reason)
            state.step()
        else:
            self.env.step(action)
        refused = action and (state.error_count or state.game_info[0]["invalid_move"])
        self.wrong_entry = action if refused and self.refusal_reveals(action) else ""
        if state.game_info[0]["invalid_move"]:
            state.rewards = {0: self._credit() if earns_credit else 0.0}
        elif self.limited and state.check_turn_limit():
            state.set_outcome(self._credit(), f"All {state.max_turns} moves have been used.")

    def objection(self, action: str) -> str | None:
        """Return why the action is illegal, where the environment would not say so itself."""
        return None

    def progress(self) -> float:
        return float(self.env._get_percentage_completion())

    def rewards_at_cap(self) -> list[float]:
        return [self._credit()]

    def _credit(self) -> float:
        return min(self.progress(), BEST_UNSOLVED)

    def mark_wrong_entry(self, cells: list[list[d.Item]], first: int = 0) -> None:
        """Show a wrong "[row column entry]" in its cell. Rows and columns count from `first`."""
        if self.wrong_entry:
            row, column, entry = parts(self.wrong_entry)
            wrong = d.item(entry.upper(), "bad", note="✕", name=f"{entry} is wrong")
            cells[int(row) - first][int(column) - first] = wrong

    def moves_used(self) -> dict[str, object]:
        """Return the count of moves used, for the `tracks` of a display."""
        limit = self.state.max_turns
        return {"Moves": (min(self.state.turn, limit), limit) if limit else self.state.turn}
