import math
import random
from itertools import combinations, product
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat
from arena_games.rules.squares import TWO_NUMBER_PAIRS, Square
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.MemoryGame.env import MemoryGameEnv

_PAST_Z = str.maketrans("[\\]^_`", "123456")
_MOST_CARDS_LISTED = 24
"""The most face-down cards for which moves are listed. That many make 276 pairs."""


class CorrectedMemoryEnv(MemoryGameEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        super().reset(num_players, seed)
        # The library's own limit comes a turn late, and lets an invalid move end the game.
        self.state.max_turns = math.inf

    def step(self, action: str) -> Any:
        state = self.state
        _, info = super().step(action)
        if not state.done and state.turn >= self.max_turns:
            first, second = state.game_state["score"].values()
            reason = f"After {self.max_turns} turns the score is {first} to {second}."
            if first == second:
                state.set_draw(reason)
            else:
                state.set_winner(int(second > first), reason)
        return state.done, info

    def _generate_board(self) -> list[list[str]]:
        return [[card.translate(_PAST_Z) for card in row] for row in super()._generate_board()]

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            f"It also ends after {self.max_turns} turns in all. A match earns you another turn."
        )


class MemoryGame(Rules):
    turned: tuple[Square, ...] = ()
    """The two cards of the last move, which everybody saw."""
    shown: frozenset[Square] = frozenset()
    """All the cards that have ever been turned over."""
    env_class = CorrectedMemoryEnv
    moves = {TWO_NUMBER_PAIRS: "[{} {} {} {}]"}

    def legal_moves(self) -> list[str] | None:
        cards = self._face_down()
        if len(cards) > _MOST_CARDS_LISTED:
            return None
        return [f"[{first} {second}]" for first, second in combinations(cards, 2)]

    def view(self, seat: int | None) -> View:
        return {"face_down": self._face_down()}

    def _face_down(self) -> list[str]:
        squares = product(range(self.env.grid_size), repeat=2)
        matched = self.data["matched_positions"]
        return [f"{row} {column}" for row, column in squares if (row, column) not in matched]

    def step(self, action: str) -> None:
        turn = self.state.turn
        super().step(action)
        if self.state.turn != turn:
            row, column, other_row, other_column = map(int, action[1:-1].split())
            self.turned = ((row, column), (other_row, other_column))
            self.shown = self.shown.union(self.turned)

    def redeal(self, seat: int, rng: random.Random) -> None:
        board = self.data["board"]
        squares = product(range(self.env.grid_size), repeat=2)
        unseen = [square for square in squares if square not in self.shown]
        cards = sorted(board[row][column] for row, column in unseen)
        rng.shuffle(cards)
        for (row, column), card in zip(unseen, cards, strict=True):
            board[row][column] = card

    def matching_moves(self) -> list[str]:
        """Return the moves that would find a pair. No seat knows them all."""
        places: dict[str, list[str]] = {}
        for place in self._face_down():
            row, column = map(int, place.split())
            places.setdefault(self.data["board"][row][column], []).append(place)
        return [f"[{first} {second}]" for first, second in places.values()]

    def display(self, seat: int | None) -> d.Display:
        def card(face: str, at: Square) -> d.Item:
            if at in self.data["matched_positions"]:
                return d.item(face, "good")
            return d.item(face, "last") if at in self.turned else d.item("", "hidden")

        board, last = enumerate(self.data["board"]), self.env.grid_size - 1
        fields = [*d.cell_fields(0, last, "first"), *d.cell_fields(0, last, "second")]
        typed = d.form("Turn them over", "[{} {} {} {}]", *fields, cells=2)
        return d.display(
            d.tracks(
                by_seat(self.data["score"])
                | {"Turns played": (self.state.turn, self.env.max_turns)}
            ),
            d.numbered_grid(
                [card(face, (row, column)) for column, face in enumerate(faces)]
                for row, faces in board
            ),
            typed if len(self._face_down()) > _MOST_CARDS_LISTED else None,
            picks={r"\[(\d+ \d+) (\d+ \d+)\]": ["{0}", "{1}"]},
            any_order=True,
        )
