import json
import os
import re
import socket
import time

import textarena as ta

from arena_games.rules.base import Rules


class TroubleEnv(ta.Env):
    def reset(self, num_players, seed=None):
        self.state = ta.FFAMultiPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={}, player_prompt_function=lambda **_: "Make trouble.")

    def step(self, action):
        seat = self.state.current_player_id
        self.state.add_observation(action, ta.ObservationType.PLAYER_ACTION, from_id=seat)
        match action.strip("[]"):
            case "win":
                self.state.set_winners([seat], "Said so first.")
            case "raise" | "trap":
                self.state.game_state["spoiled"] = True
                raise RuntimeError("Trouble, as asked.")
            case "spin":
                re.fullmatch(r"(a+)+", "a" * 60 + "b")
            case "sleep":
                time.sleep(60)
            case "doze":
                time.sleep(2.5)
            case "exit":
                os._exit(1)
            case "dial":
                socket.socket().bind(("127.0.0.1", 0))
            case "inspect":
                facts = {"pid": os.getpid(), "parent": os.getppid(), "env": dict(os.environ)}
                self.state.add_observation(json.dumps(facts), ta.ObservationType.GAME_MESSAGE)
        return self.state.step()


class Trouble(Rules):
    env_class = TroubleEnv
    moves = {r"([a-z]+)": "[{}]"}

    def legal_moves(self):
        return ["[pass]", "[win]", "[trap]"]

    def view(self, seat):
        return dict(self.data)


class Crowd(Trouble):
    pass


class Stillborn(Trouble):
    def reset(self, seats, seed):
        raise RuntimeError("No start, as asked.")


class Touchy(Trouble):
    def rewards_without(self, seat):
        raise RuntimeError("No penalty, as asked.")


class Doomed(Trouble):
    def legal_moves(self):
        return ["[trap]", "[raise]"]


class Stalled(Trouble):
    pass


class Slow(Trouble):
    def legal_moves(self):
        return ["[pass]", "[doze]"]


def pass_on(view, rng):
    return "[pass]"


def stall(view, rng):
    while True:
        time.sleep(view.get("sleep", 0))
