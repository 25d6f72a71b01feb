import re
import unicodedata
from typing import Any

from arena_games import words
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.messages import echo
from arena_games.steps import View
from arena_games.textarena_compat import random, ta
from arena_games.textarena_compat.ta.envs.DontSayIt.env import DontSayItEnv

_WORD = re.compile(r"[^\W\d_]++(?:['\u2019]t\b)?")
"""A pattern for one word. It keeps "n't" attached, so that "haven't" is not "haven"."""


class CorrectedDontSayItEnv(DontSayItEnv):
    def __init__(self, max_turns: int, hardcore: bool = False) -> None:
        self.max_turns = max_turns
        self.hardcore = hardcore

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.TwoPlayerState(num_players, seed=seed, max_turns=self.max_turns)
        secrets = dict(enumerate(random.sample(words.nouns(everyday=not self.hardcore), 2)))
        self.state.reset({"target_words": secrets}, self._generate_player_prompt)

    def step(self, action: str) -> Any:
        seat = self.state.current_player_id
        echo(self.state, action)
        trap = self.state.game_state["target_words"][1 - seat]
        if trap in _WORD.findall(unicodedata.normalize("NFKC", action).casefold()):
            self.state.set_winner(1 - seat, f"Player {seat} said the secret word '{trap}'.")
        elif self.state.turn + 1 >= self.max_turns:
            self.state.set_draw(f"Neither secret word was said in {self.max_turns} turns.")
        return self.state.step()

    def _generate_player_prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._generate_player_prompt(player_id, game_state)}"
            "Only the exact word counts, not a longer word that contains it."
        )


class DontSayIt(Rules):
    env_class = CorrectedDontSayItEnv

    @classmethod
    def warm_up(cls) -> None:
        words.nouns(everyday=True)
        words.nouns(everyday=False)

    def talk(self) -> Talk:
        return Talk.ONLY

    def view(self, seat: int | None) -> View:
        return {
            "turns_left": self.env.max_turns - self.state.turn,
            "word": self.data["target_words"].get(seat),
        }
