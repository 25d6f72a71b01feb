import re
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce
from arena_games.textarena_compat.ta.envs.Santorini.env import SantoriniBaseFixedWorkerEnv

_WINNING_LEVEL = 3
_SIDES = ("Navy", "White")
_HEIGHTS = ("", "given", "yellow", "orange")


class CorrectedSantoriniEnv(SantoriniBaseFixedWorkerEnv):
    """Santorini for two players.

    With three, the library ends the game as soon as one is blocked.
    """

    def __init__(self) -> None:
        # The library lists seat 0's first moves in every seat's prompt, and no later ones.
        super().__init__(show_valid=False)

    def reset(self, num_players: int, seed: int | None = None) -> None:
        super().reset(num_players, seed)
        self._list_moves()

    def step(self, action: str) -> Any:
        turn = self.state.turn
        result = super().step(action)
        if self.state.turn > turn and not self.state.done:
            self._list_moves()
        return result

    def _list_moves(self) -> None:
        seat = self.state.current_player_id
        announce(self.state, f"Valid moves: {self._get_valid_moves(seat)}", seat)

    def _check_gameover(self) -> None:
        """End the game if the mover has climbed to the top, or the other seat cannot move.

        The seat that has just moved is not blocked yet, since the reply may free it.
        """
        seat = self.state.current_player_id
        if any(worker and level == _WINNING_LEVEL for row in self.board for level, worker in row):
            self.state.set_winners([seat], f"Player {seat} climbed to level {_WINNING_LEVEL}.")
        elif not self._get_valid_moves(1 - seat):
            self.state.set_winners([seat], f"Player {1 - seat} cannot move.")


class Santorini(Rules):
    env_class = CorrectedSantoriniEnv

    def spell(self, text: str) -> str | None:
        move = re.sub(r"[ ,>-]", "", text).upper()
        return f"[{move}]" if re.fullmatch(r"(?:[A-Z][0-9]){4}", move) else None

    def legal_moves(self) -> list[str]:
        return list(self.data["valid_moves"].split(", "))

    def display(self, seat: int | None) -> d.Display:
        def square(height: int, worker: tuple[int, int] | None) -> d.Item:
            if height > 3:
                return d.item("⌂", "wall", name="dome")
            tones = [_HEIGHTS[height], f"seat{worker[0]}" if worker else ""]
            name = f"Player {worker[0]}'s worker {worker[1]}" if worker else "empty"
            level = f"level {height}" if height else ""
            text = f"{_SIDES[worker[0]][0]}{worker[1]}" if worker else ""
            return d.item(text, " ".join(filter(None, tones)), note=level, name=name)

        return d.display(
            d.grid(
                ([square(*each) for each in row] for row in self.data["board"]),
                "A worker, where it goes, then where it builds",
                key="{row}{col}",
                row_labels="ABCDE",
                col_labels=range(1, 6),
                sides=_SIDES,
            ),
            picks={r"\[\w\d(\w\d)(\w\d)(\w\d)\]": ["{0}", "{1}", "{2}"]},
        )
