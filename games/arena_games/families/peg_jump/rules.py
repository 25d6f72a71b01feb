from arena_games import display as d
from arena_games.rules.puzzle import GAP, Puzzle
from arena_games.textarena_compat import random
from arena_games.textarena_compat.ta.envs.PegJump.env import PegJumpEnv

_HOLES = {
    (row, place): row * (row + 1) // 2 + place + 1 for row in range(5) for place in range(row + 1)
}


class Env(PegJumpEnv):
    _BASE_TRIPLES = [
        (hole, _HOLES[row + down, place + along], _HOLES[row + 2 * down, place + 2 * along])
        for (row, place), hole in _HOLES.items()
        for down, along in ((0, 1), (1, 0), (1, 1))
        if (row + 2 * down, place + 2 * along) in _HOLES
    ]

    def reset(self, num_players: int, seed: int | None = None) -> None:
        """Deal with a random hole empty. The triangle can be solved whichever hole that is."""
        self.initial_empty = random.randint(1, len(_HOLES))
        super().reset(num_players, seed)

    def _get_percentage_completion(self) -> float:
        jumps = len(_HOLES) - 1 - sum(self.state.game_state["board"])
        return float(jumps / (len(_HOLES) - 2))


class PegJump(Puzzle):
    env_class = Env
    moves = {rf"(\d+)(?:{GAP}| to | ?->? ?)(\d+)": "[{} {}]"}
    addendum = "Name the hole that the peg leaves, then the one where it lands. ● is a peg."
    keeps_progress = True

    def objection(self, action: str) -> str | None:
        if action in self.legal_moves():
            return None
        return "A peg must jump in a straight line over one other peg, into an empty hole."

    def legal_moves(self) -> list[str]:
        pegs = self.data["board"]
        return [
            f"[{start} {end}]"
            for start, over, end in self.env.ALLOWED_MOVES
            if pegs[start] and pegs[over] and not pegs[end]
        ]

    def display(self, seat: int | None) -> d.Display:
        pegs = self.data["board"]
        rows = [[d.item("", "gap")] * 9 for _ in range(5)]
        holes = ((row, 4 - row + 2 * at) for row in range(5) for at in range(row + 1))
        for hole, (row, column) in enumerate(holes, 1):
            tone, name = ("seat0", "peg") if pegs[hole] else ("dim", "empty")
            rows[row][column] = d.item(hole, tone, key=str(hole), name=f"hole {hole}, {name}")
        return d.display(
            d.tracks({"Pegs left": sum(pegs)}),
            d.grid(rows, look="open"),
            picks={r"\[(\d+) (\d+)\]": ["{0}", "{1}"]},
        )
