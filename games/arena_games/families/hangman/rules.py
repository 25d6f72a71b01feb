import re
from random import Random
from string import ascii_lowercase
from typing import Any

from arena_games import display as d
from arena_games.rules.puzzle import parts
from arena_games.rules.word_puzzle import WordPuzzle
from arena_games.textarena_compat.ta.envs.Hangman.env import HangmanEnv


class Env(HangmanEnv):
    wrong_words: tuple[str, ...] = ()

    def step(self, action: str) -> Any:
        data, (guess,) = self.state.game_state, parts(action)
        wrong_word = len(guess) > 1 and guess != data["target_word"]
        data["tries_left"] -= wrong_word
        result = super().step(action)
        if wrong_word:
            self.wrong_words += (guess,)
            self._observe_current_state()
        return result


class Hangman(WordPuzzle):
    env_class = Env
    keeps_progress = True

    def legal_moves(self) -> list[str]:
        """Return the letters that have not been guessed.

        Whole words are valid too, but not listed.
        """
        guessed = self.data["guessed_letters"]
        return [f"[{letter}]" for letter in ascii_lowercase if letter.upper() not in guessed]

    def candidates(self) -> list[str]:
        """Return those words of the list that secrets are dealt from which fit every guess."""
        unguessed = "".join(move.strip("[]") for move in self.legal_moves())
        pattern = "".join(self.data["current_board"]).lower().replace("_", f"[{unguessed}]")
        fitting = filter(re.compile(pattern).fullmatch, self.env.word_list)
        return [word for word in fitting if word not in self.env.wrong_words]

    def redeal(self, seat: int, rng: Random) -> None:
        word = rng.choice(self.candidates())
        self.data.update(target_word=word, target_letters=list(word.upper()))

    def display(self, seat: int | None) -> d.Display:
        shown, guessed = self.data["current_board"], self.data["guessed_letters"]

        def letter(key: str) -> d.Item:
            tone = ("good" if key.upper() in shown else "dim") if key.upper() in guessed else ""
            return d.item(key.upper(), tone, key=key)

        rows = (ascii_lowercase[start : start + 9] for start in range(0, 26, 9))
        return d.display(
            d.tracks({"Wrong guesses left": self.data["tries_left"]}),
            d.words([[each.strip("_") for each in shown]], "The word"),
            d.words((map(letter, row) for row in rows), "Letters"),
            d.form("Guess the word", "[{}]", d.text_field("The whole word", len(shown))),
        )
