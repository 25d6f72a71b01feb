from typing import Any

from arena_games.rules.base import Rules
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.Snake.env import SnakeEnv

Cell = tuple[int, int]

_STEPS = {"[up]": (0, 1), "[down]": (0, -1), "[left]": (-1, 0), "[right]": (1, 0)}
_HEADS = "0123456789BCDEF"
"""The character of each snake's head. The library draws snake 10 as A, which is also an apple."""


class CorrectedSnakeEnv(SnakeEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.rounds_played = 0
        self._round_began = 0
        self._forfeits: dict[int, float] = {}
        self._reserved: list[Cell] = []
        self.pending_actions: dict[int, str | None] = {}
        super().reset(num_players, seed)

    def step(self, action: str) -> Any:
        if not action:
            # Rank a forfeit between the last round's crashes and this round's, for any seat.
            self._forfeits[self.state.current_player_id] = self._round_began - 0.5
            if sum(snake.alive for snake in self.state.game_state["snakes"].values()) == 2:
                # The survivor has won, and must not go on to crash.
                self.pending_actions = dict.fromkeys(self.pending_actions)
        return super().step(action)

    def _generate_player_prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._generate_player_prompt(player_id, game_state)}\n"
            f"Your head is drawn as {_HEADS[player_id]}, every body as # and an apple as A. "
            "All snakes move at once, and a wall, a body or another head kills. "
            "Each snake's move counts as one turn towards the limit."
        )

    def _get_board_string(self, snakes: dict[int, Any], apples: list[Cell]) -> str:
        rows = [list(row) for row in super()._get_board_string(snakes, apples).split("\n")]
        for seat, snake in snakes.items():
            if snake.alive:
                x, y = snake.head
                rows[self.height - y][2 + 2 * x] = _HEADS[seat]
        return "\n".join("".join(row) for row in rows)

    def _random_free_cell(self, snakes: dict[int, Any], apples: list[Cell]) -> Cell | None:
        """Return a cell for a new apple, avoiding other apples and cells that snakes are entering.

        The library forgets the opening apples, and places others before all snakes move.
        """
        cell: Cell | None = super()._random_free_cell(snakes, [*apples, *self._reserved])
        if cell:
            self._reserved.append(cell)
        return cell

    def _apply_simultaneous_moves(self) -> None:
        self._reserved = []
        for seat, move in self.pending_actions.items():
            if move:
                (x, y), (dx, dy) = self.state.game_state["snakes"][seat].head, _STEPS[move]
                self._reserved.append((x + dx, y + dy))
        self.rounds_played += 1
        self._round_began = self.state.turn + 1
        super()._apply_simultaneous_moves()

    def _check_turn_limit(self) -> None:
        """End the match at the turn limit, but only between rounds.

        The library stops in the middle of a round.
        """
        between_rounds = not any(self.pending_actions.values())
        if between_rounds and not self.state.done and self.state.turn + 1 >= self.max_turns:
            self._finalise_rewards("The turn limit was reached, so survivors rank by score.")

    def _finalise_rewards(self, reason: str) -> None:
        self.state.game_state["death_turn"].update(self._forfeits)
        super()._finalise_rewards(reason)


class Snake(Rules):
    env_class = CorrectedSnakeEnv
    moves = {
        r"(?:move:? )?(?:up|w)": "[up]",
        r"(?:move:? )?(?:down|s)": "[down]",
        r"(?:move:? )?(?:left|a)": "[left]",
        r"(?:move:? )?(?:right|d)": "[right]",
    }
    plays_on = True

    def legal_moves(self) -> list[str]:
        return list(_STEPS)

    def is_eliminated(self, seat: int) -> bool:
        return not self.data["snakes"][seat].alive

    def view(self, seat: int | None) -> View:
        """Return the board, with cells as [x, y] from the bottom left.

        A snake is listed from its head, and is [] if dead.
        """
        snakes = [self.data["snakes"][each] for each in self.seats]
        return {
            "width": self.env.width,
            "height": self.env.height,
            "snakes": [
                [list(cell) for cell in snake.positions] if snake.alive else [] for snake in snakes
            ],
            "apples": [list(cell) for cell in self.data["apples"]],
            "scores": [self.data["scores"][each] for each in self.seats],
            "rounds_played": self.env.rounds_played,
            "turns_left": max(self.env.max_turns - self.state.turn, 0),
            "pending": self.env.pending_actions.get(seat),
        }
