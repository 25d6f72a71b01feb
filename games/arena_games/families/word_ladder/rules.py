from arena_games import display as d
from arena_games import words
from arena_games.families.word_ladder.ladders import distances, neighbours
from arena_games.rules.word_puzzle import WordPuzzle
from arena_games.textarena_compat import random
from arena_games.textarena_compat.ta.envs.WordLadder.env import WordLadderEnv

_WORD_LENGTHS = {1: 4, 8: 5, 13: 6}
"""The length of the words, by the fewest steps of a ladder.

Short words have too many neighbours to lie far apart.
"""
_RUNGS_SHOWN = 8


class Env(WordLadderEnv):
    def __init__(self, min_distance: int, max_distance: int, max_turns: int) -> None:
        self.steps = range(min_distance, max_distance + 1)
        self.max_turns = max_turns

    @property
    def universal_word_list(self) -> frozenset[str]:
        return words.dictionary()

    def _sample_start_target(self) -> tuple[str, str]:
        """Return two everyday nouns that are the wanted number of steps apart.

        The library counts steps through its short list only, and may search for ever.
        """
        length = max(size for steps, size in _WORD_LENGTHS.items() if steps <= self.steps.start)
        nouns = [noun for noun in words.nouns(everyday=True) if len(noun) == length]
        for start in random.sample(nouns, len(nouns)):
            away = distances(start)
            if targets := [noun for noun in nouns if away.get(noun, 0) in self.steps]:
                return start, random.choice(targets)
        raise LookupError(f"No two everyday nouns are {self.steps.start} steps apart.")


class WordLadder(WordPuzzle):
    env_class = Env
    addendum = "Every step must be an English word. You have {limit} moves."
    limited = True

    @classmethod
    def warm_up(cls) -> None:
        super().warm_up()
        for length in _WORD_LENGTHS.values():
            neighbours(length)

    def display(self, seat: int | None) -> d.Display:
        target = self.data["target_word"]
        rungs = [
            [
                d.item(letter.upper(), "good" if letter == wanted else "")
                for letter, wanted in zip(word, target, strict=True)
            ]
            for word in self.env.history[-_RUNGS_SHOWN:]
        ]
        return d.display(
            d.tracks(self.moves_used()),
            d.words(rungs, "The ladder"),
            d.words([target.upper()], "The target"),
            d.form("Play", "[{}]", d.text_field("Change one letter", len(target))),
        )
