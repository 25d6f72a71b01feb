from arena_games import words
from arena_games.rules.puzzle import Puzzle


class WordPuzzle(Puzzle):
    """A puzzle that deals words from the word lists."""

    moves = {r"([a-z]{1,30})": "[{}]"}

    @classmethod
    def warm_up(cls) -> None:
        words.dictionary()
        words.nouns(everyday=True)
        words.nouns(everyday=False)
