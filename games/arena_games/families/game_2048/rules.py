from arena_games.rules.puzzle import BEST_UNSOLVED, DIRECTIONS, Puzzle
from arena_games.textarena_compat.ta.envs.Game2048.env import Game2048Env


class Env(Game2048Env):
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
