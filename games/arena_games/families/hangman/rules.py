from string import ascii_lowercase
from typing import Any

from arena_games.rules.puzzle import parts
from arena_games.rules.word_puzzle import WordPuzzle
from arena_games.textarena_compat.ta.envs.Hangman.env import HangmanEnv


class Env(HangmanEnv):
    def step(self, action: str) -> Any:
        data, (guess,) = self.state.game_state, parts(action)
        wrong_word = len(guess) > 1 and guess != data["target_word"]
        data["tries_left"] -= wrong_word
        result = super().step(action)
        if wrong_word:
            self._observe_current_state()
        return result


class Hangman(WordPuzzle):
    env_class = Env
    keeps_progress = True

    def legal_moves(self) -> list[str]:
        """Whole words are not listed."""
        guessed = self.data["guessed_letters"]
        return [f"[{letter}]" for letter in ascii_lowercase if letter.upper() not in guessed]
