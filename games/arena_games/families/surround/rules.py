import random
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import show_board
from arena_games.rules.places import outlook_by_place
from arena_games.rules.puzzle import ARROWS
from arena_games.rules.rounds import own_choice
from arena_games.rules.squares import Square
from arena_games.textarena_compat.ta.envs.Surround.env import SurroundEnv

_KEYS = {"up": "w", "down": "s", "left": "a", "right": "d"}
_STEPS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}


class CorrectedSurroundEnv(SurroundEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        super().reset(num_players, seed)
        self._round_began = 0
        self._forfeits: dict[int, float] = {}

    def step(self, action: str) -> Any:
        if not action:
            # The library dates a forfeit by the seat's own turn, which favours later seats.
            self._forfeits[self.state.current_player_id] = self._round_began - 0.5
        return super().step(action)

    def _apply_simultaneous_moves(self) -> None:
        self._round_began = self.state.turn + 1
        super()._apply_simultaneous_moves()

    def _finalise_rewards(self, reason: str) -> None:
        data = self.state.game_state
        data["death_turn"] |= self._forfeits
        super()._finalise_rewards(reason)
        show_board(self.state, f"Final board:\n{self._ascii_board(data['board'], data['players'])}")

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            f"The board shows you as '{player_id:X}' and trails as '#'. Everybody moves at once."
        )


class Surround(Rules):
    env_class = CorrectedSurroundEnv
    moves = {rf"(?:move |go )?(?:{way}|{key})": f"[{way}]" for way, key in _KEYS.items()}
    plays_on = True

    def is_eliminated(self, seat: int) -> bool:
        return not self.data["players"][seat].alive

    def legal_moves(self) -> list[str]:
        return [f"[{way}]" for way in _KEYS]

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Replace each other seat's sealed move with a random one that does not crash, if any."""
        free, pending = self._free_squares(), self.env.pending_actions
        for other, player in self.data["players"].items():
            if other != seat and pending[other]:
                x, y = player.position
                safe = [way for way, (right, up) in _STEPS.items() if (x + right, y + up) in free]
                pending[other] = f"[{rng.choice(safe or list(_STEPS))}]"

    def outlook(self) -> list[float] | None:
        """Estimate the rewards between rounds, from the squares that each seat can reach first.

        A square that several seats reach at once counts for each.
        """
        if any(self.env.pending_actions.values()):
            return None
        players, free = self.data["players"].values(), self._free_squares()
        fronts = [{player.position} if player.alive else set() for player in players]
        scores = [0 if player.alive else -len(free) - 1 for player in players]
        while any(fronts):
            fronts = [
                free & {(x + right, y + up) for x, y in front for right, up in _STEPS.values()}
                for front in fronts
            ]
            free = free.difference(*fronts)
            scores = [score + len(front) for score, front in zip(scores, fronts, strict=True)]
        return outlook_by_place(scores, 2 * self.env.width)

    def _free_squares(self) -> set[Square]:
        heads = {player.position for player in self.data["players"].values() if player.alive}
        rows = enumerate(self.data["board"])
        return {(x, y) for y, row in rows for x, trail in enumerate(row) if trail is None} - heads

    def display(self, seat: int | None) -> d.Display:
        def trail(side: int | None) -> d.Item:
            return "" if side is None else d.item("", "wall", name=f"Player {side}'s trail")

        board = [list(map(trail, row)) for row in self.data["board"]]
        for side, player in self.data["players"].items():
            column, row = player.position
            tone = f"seat{side % 4}" if player.alive else "bad"
            board[row][column] = d.item(f"{side:X}", tone, name=f"Player {side}")
        pending = {side: way.strip("[]") for side, way in self.env.pending_actions.items() if way}
        return d.display(
            d.tracks({f"Player {side}": f"{side:X}" for side in self.seats}, "On the board"),
            d.grid(board[::-1]),
            own_choice(pending, seat),
            picks=ARROWS,
        )
