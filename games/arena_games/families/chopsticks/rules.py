import math
import re
from typing import Any

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.messages import refuse
from arena_games.rules.squares import TWO_NUMBERS
from arena_games.textarena_compat.ta.envs.Chopsticks.env import ChopsticksEnv

_MOST_FINGERS = 4


class CorrectedChopsticksEnv(ChopsticksEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        super().reset(num_players, seed)
        # The library's own limit comes a turn late, and lets an invalid move claim the draw.
        self.state.max_turns = math.inf

    def step(self, action: str) -> Any:
        split = re.fullmatch(r"\[split (\d+) (\d+)\]", action)
        if split and max(map(int, split.groups())) > _MOST_FINGERS:
            return refuse(self.state, f"A hand holds at most {_MOST_FINGERS} fingers.")
        _, info = super().step(action)
        if not self.state.done and self.state.turn >= self.max_turns:
            self.state.set_draw(f"Nobody won in {self.max_turns} turns.")
        return self.state.done, info

    def _prompt(self, player_id: int, game_state: Any) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            f"A split must change your hands and leave at most {_MOST_FINGERS} fingers on each. "
            "You win by bringing both of your opponent's hands to 0. "
            f"After {self.max_turns} turns the game is drawn."
        )


class Chopsticks(Rules):
    env_class = CorrectedChopsticksEnv
    moves = {rf"(attack|split):? ?{TWO_NUMBERS}": "[{} {} {}]"}

    def legal_moves(self) -> list[str]:
        own, other = self.data["hands"][self.to_move], self.data["hands"][1 - self.to_move]
        attacks = [
            f"[attack {hand} {target}]"
            for hand in (0, 1)
            for target in (0, 1)
            if own[hand] and other[target]
        ]
        fingers = range(_MOST_FINGERS + 1)
        lefts = (left for left in fingers if left != own[0] and sum(own) - left in fingers)
        return attacks + [f"[split {left} {sum(own) - left}]" for left in lefts]

    def display(self, seat: int | None) -> d.Display:
        def hands(side: int) -> d.Part:
            whose = "own" if side == seat else "other"
            shown = [
                d.item(
                    fingers,
                    f"seat{side}" if fingers else "dim",
                    key=f"{whose} {hand}",
                    label=hand,
                    note=name,
                )
                for hand, (name, fingers) in enumerate(
                    zip(("left", "right"), self.data["hands"][side], strict=True)
                )
            ]
            return d.cards(shown, f"Player {side}'s fingers")

        return d.display(
            d.tracks({"Turns played": (self.state.turn, self.env.max_turns)}),
            *map(hands, (0, 1) if seat == 1 else (1, 0)),
            picks={
                r"\[attack (\d) (\d)\]": ["own {0}", "other {1}"],
                r"\[split (\d) (\d)\]": ["Split into {0} and {1}"],
            },
        )
