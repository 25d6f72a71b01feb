from random import Random

from arena_games import display as d
from arena_games.families.wordle import clues
from arena_games.rules.word_puzzle import WordPuzzle
from arena_games.textarena_compat.ta.envs.Wordle.env import WordleEnv

_MARKS = {"G": "good", "Y": "near", "X": "dim"}


class Env(WordleEnv):
    def _get_percentage_completion(self) -> float:
        """Return the score of the best guess.

        The library tells the player that the best guess counts, but scores the last.
        """
        history = self.state.game_state["guess_history"]
        best = max((marks.count("G") + marks.count("Y") / 2 for _, marks in history), default=0)
        return float(best / self.word_length)


class Wordle(WordPuzzle):
    env_class = Env
    keeps_progress = True

    def redeal(self, seat: int, rng: Random) -> None:
        fitting = clues.candidates(self.env)
        self.data["secret_word"] = fitting[:, rng.randrange(fitting.shape[1])].tobytes().decode()

    def display(self, seat: int | None) -> d.Display:
        guesses, length = self.data["guess_history"], self.env.word_length
        rows = [
            [d.item(letter.upper(), _MARKS[mark]) for letter, mark in zip(word, marks, strict=True)]
            for word, marks in guesses
        ]
        blank: list[list[d.Item]] = [[""] * length for _ in range(len(rows), self.env.num_guesses)]
        if blank and not self.state.done:
            blank[0] = [d.item("", "entry")] * length
        marked = {pair for word, marks in guesses for pair in zip(word, marks, strict=True)}
        # A letter's key has the best mark that it has had, which comes last here.
        known = {
            letter.lower(): _MARKS[best]
            for best in "XYG"
            for letter, mark in sorted(marked)
            if mark == best
        }
        return d.display(
            d.tracks({"Guesses": (len(guesses), self.env.num_guesses)}),
            d.words([*rows, *blank]),
            d.keyboard(known),
            d.form("Guess", "[{}]", d.text_field(f"A word of {length} letters", length)),
        )
