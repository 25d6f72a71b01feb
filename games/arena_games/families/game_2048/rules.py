from arena_games import display as d
from arena_games.rules.puzzle import ARROWS, BEST_UNSOLVED, DIRECTIONS, Puzzle
from arena_games.textarena_compat.ta.envs.Game2048.env import Game2048Env

_TONES = ("given", "yellow", "orange", "red", "purple", "blue")


class Env(Game2048Env):
    def __init__(self, target_tile: int, board_size: int = 4) -> None:
        """Create the game with an explicit default `board_size`, where the library's is None."""
        super().__init__(target_tile, board_size)

    def _get_percentage_completion(self) -> float:
        return min(float(super()._get_percentage_completion()), BEST_UNSOLVED)

    def slides(self, line: list[int]) -> bool:
        return bool(self._compress_and_merge(line)[0] != line)


class Game2048(Puzzle):
    env_class = Env
    moves = DIRECTIONS
    keeps_progress = True

    def legal_moves(self) -> list[str]:
        rows = self.data["board"]
        columns = [list(column) for column in zip(*rows, strict=True)]
        ways = {
            "[up]": (columns, 1),
            "[down]": (columns, -1),
            "[left]": (rows, 1),
            "[right]": (rows, -1),
        }
        return [
            move
            for move, (lines, order) in ways.items()
            if any(self.env.slides(line[::order]) for line in lines)
        ]

    def display(self, seat: int | None) -> d.Display:
        def tile(value: int) -> d.Item:
            if not value:
                return ""
            return d.item(
                value, _TONES[min(value.bit_length() // 2, len(_TONES)) - 1], name=str(value)
            )

        return d.display(
            d.tracks({"Score": self.data["score"], "Target": self.env.target_tile}),
            d.grid(map(tile, row) for row in self.data["board"]),
            picks=ARROWS,
        )
