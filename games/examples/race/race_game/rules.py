from typing import Any

from arena_games.rules.base import Rules
from arena_games.rules.messages import echo, refuse, show_board
from arena_games.steps import View
from arena_games.textarena_compat import ta


class RaceEnv(ta.Env):
    def __init__(self, goal: int) -> None:
        self.goal, self.total = goal, 0

    def reset(self, num_players: int, seed: int) -> None:
        prompt = f"Take turns to add [1] or [2] to a total. Whoever reaches {self.goal} wins."
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={}, player_prompt_function=lambda **_: prompt)

    def step(self, action: str) -> Any:
        state, seat = self.state, self.state.current_player_id
        echo(state, action)
        if action not in ("[1]", "[2]"):
            return refuse(state, "You may add only 1 or 2.")
        self.total += int(action[1])
        show_board(state, f"The total is {self.total}.")
        if self.total >= self.goal:
            state.set_winner(seat, f"Player {seat} reached {self.goal}.")
        return state.step()


class Race(Rules):
    env_class = RaceEnv
    moves = {r"\+?(\d+)": "[{}]"}  # The text between the brackets, and the action made of it.

    def legal_moves(self) -> list[str]:
        return ["[1]", "[2]"]

    def view(self, seat: int | None) -> View:
        return {"total": self.env.total, "goal": self.env.goal}
