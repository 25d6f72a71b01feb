from typing import Any

from arena_games import display as d
from arena_games.rules.messages import announce, echo
from arena_games.rules.puzzle import CELL, GAP, numbers
from arena_games.rules.word_puzzle import WordPuzzle
from arena_games.textarena_compat.ta.envs.WordSearch.env import WordSearchEnv


class Env(WordSearchEnv):
    num_incorrect_tries: int

    def __init__(self, hardcore: bool, num_words: int = 5) -> None:
        super().__init__(hardcore)
        self.num_words = num_words

    def _generate_player_prompt(self, player_id: int, game_state: Any) -> str:
        prompt: str = super()._generate_player_prompt(player_id, game_state)
        return prompt.replace("{player_id}", str(player_id))

    def word_at(self, ends: list[int]) -> str | None:
        """Return the listed word between these two cells, or None.

        It is judged by the letters, since a word may also lie where it was not placed.
        """
        if ends[0] != ends[2] and ends[1] != ends[3]:
            return None
        letters: str = self._extract_word(self.game_board, *ends)
        return next((word for word in (letters, letters[::-1]) if word in self.placed_words), None)

    def step(self, action: str) -> Any:
        echo(self.state, action)
        ends = numbers(action)
        if word := self.word_at(ends):
            self.correct_words.add(word)
            self._highlight_word(*ends)
            announce(self.state, f"{action} spells {word}.")
        else:
            self.incorrect_attempts.append(ends)
            self.num_incorrect_tries -= 1
            announce(self.state, f"{action} spells none of the words.")
        self._observe_current_state()
        found, hidden = len(self.correct_words), len(self.placed_words)
        if found == hidden or not self.num_incorrect_tries:
            self.state.set_outcome(found / hidden, f"You found {found} of the {hidden} words.")
        return self.state.step()


class WordSearch(WordPuzzle):
    env_class = Env
    moves = {rf"{CELL}(?:{GAP}| to | ?-> ?){CELL}": "[{} {} {} {}]"}
    keeps_progress = True

    def objection(self, action: str) -> str | None:
        ends, size = numbers(action), len(self.env.game_board)
        if max(ends) >= size:
            return f"Rows and columns run from 0 to {size - 1}."
        if ends in self.env.incorrect_attempts:
            return "You have tried that already."
        if self.env.word_at(ends) in self.env.correct_words:
            return "You have found that word already."
        return None

    def display(self, seat: int | None) -> d.Display:
        env, size = self.env, len(self.env.game_board)
        letters = (
            [
                d.item(letter, "good" if (row, column) in env.highlighted_positions else "")
                for column, letter in enumerate(line)
            ]
            for row, line in enumerate(env.game_board)
        )
        wanted = [
            d.item(word, "good" if word in env.correct_words else "") for word in env.placed_words
        ]
        fields = [*d.cell_fields(0, size - 1, "first"), *d.cell_fields(0, size - 1, "last")]
        return d.display(
            d.tracks({"Wrong tries left": env.num_incorrect_tries}),
            d.cards(wanted, "Words to find"),
            d.numbered_grid(letters),
            d.form("Mark the word", "[{} {} {} {}]", *fields, cells=2),
        )
