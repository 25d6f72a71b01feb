from typing import Any

from arena_games import words
from arena_games.rules.base import Rules
from arena_games.rules.messages import echo
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.SpellingBee.env import SpellingBeeEnv

_GIVE_UP = "[I give up]"
_VOWELS = set("aeiou")


class CorrectedSpellingBeeEnv(SpellingBeeEnv):
    def step(self, action: str) -> Any:
        if action != _GIVE_UP:
            return super().step(action)
        seat = self.state.current_player_id
        echo(self.state, action)
        self.state.set_winner(1 - seat, f"Player {seat} gave up.")
        return self.state.step()

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}"
            "A letter may be used more than once. The first player who cannot find a word loses, "
            f"and may say so with '{_GIVE_UP}'."
        )

    def _generate_allowed_letters(self) -> set[str]:
        while True:
            letters = {str(letter) for letter in super()._generate_allowed_letters()}
            if letters & _VOWELS and letters - _VOWELS:
                return letters


class SpellingBee(Rules):
    env_class = CorrectedSpellingBeeEnv
    idle_moves = ("[I give up]",)
    moves = {r"(?:i )?give up|i resign": _GIVE_UP, r"(?:word: ?)?([a-z]+)": "[{}]"}

    @classmethod
    def warm_up(cls) -> None:
        words.dictionary()

    def view(self, seat: int | None) -> View:
        played = self.data["word_history"]
        return {
            "letters": sorted(self.data["allowed_letters"]),
            "words": list(played),
            "min_length": len(played[-1]) if played else 1,
        }
