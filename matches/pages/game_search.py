"""Finding games by their everyday names, their skills and what their descriptions say.

A game fits if each word of the query begins one of its words. `static/game_search.js` applies the
same rule to the same words, on the page for choosing a game. A number of players, as in
"2 players", is joined into one word.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from arena_games import catalog
from arena_games.catalog import game_title
from arena_games.game import SKILLS, Game

MAIN_SKILL = 0.2
"""A game is listed under a skill if its weight for that skill is at least this."""

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLAYERS = re.compile(rf"\b(\d+|single|multi|{'|'.join(_COUNTS)}) ?(?:play\w*|people|persons?)\b")
_OTHER_NAMES = {
    "Battleship": ["Sea Battle"],
    "Blackjack": ["21", "Twenty-One"],
    "Checkers": ["Draughts"],
    "ConnectFour": ["Connect 4", "Four in a Row"],
    "FifteenPuzzle": ["15 Puzzle", "Sliding Puzzle"],
    "GameOfPureStrategy": ["Goofspiel", "GOPS"],
    "LiarsDice": ["Perudo", "Dudo"],
    "MemoryGame": ["Concentration", "Pairs"],
    "Othello": ["Reversi"],
    "PegJump": ["Peg Solitaire"],
    "Poker": ["Texas Hold'em"],
    "SecretMafia": ["Werewolf"],
    "Surround": ["Tron"],
    "ThreePlayerGOPS": ["Goofspiel"],
    "TicTacToe": ["Noughts and Crosses"],
    "TowerOfHanoi": ["Towers of Hanoi"],
}


def search(query: str, games: Iterable[Game]) -> list[Game]:
    """Return the games that fit the query: exact names first, then other names, then the rest."""
    asked = _words(query)
    joined = _PLAYERS.sub(r"\1player", " ".join(asked)).split()
    stems = [word[:-1] if len(word) > 3 and word.endswith("s") else word for word in joined]

    def fits(words: Iterable[str]) -> bool:
        return all(any(word.startswith(stem) for word in words) for stem in stems)

    def distance(game: Game) -> tuple[bool, bool]:
        exact = "".join(asked) in ("".join(_words(name)) for name in _names(game.id))
        return not exact, not fits(_name_words(game.id))

    found = (game for game in games if fits(words_of(game, game.sizes)))
    return sorted(found, key=distance)


def main_skills(game: Game) -> list[str]:
    return [skill for skill, weight in game.skills.items() if weight >= MAIN_SKILL]


def words_of(game: Game, sizes: Sequence[int]) -> list[str]:
    """Return every word by which a game is found, where it is offered for that many players."""
    counts = [*sizes, *(name for size, name in enumerate(_COUNTS, 1) if size in sizes)]
    counts.append("multi" if max(sizes) > 1 else "single")
    return [*_own_words(game.id), *(f"{count}player" for count in counts)]


@cache
def _own_words(game_id: str) -> list[str]:
    game = catalog.games()[game_id]
    skills = (f"{skill} {SKILLS[skill]}" for skill in main_skills(game))
    traits = ["teams" * game.teams, "talk" * game.talk, "secrets" * game.hidden]
    traits += ["solo alone puzzle" * (game.max_players == 1), "game for"]
    text = " ".join([game.description, *skills, *traits])
    return sorted({*_name_words(game_id), *_words(text)})


def _names(game_id: str) -> list[str]:
    game = catalog.games()[game_id]
    return [game_title(game.id), *game.aliases, *_OTHER_NAMES.get(game.family, ())]


@cache
def _name_words(game_id: str) -> set[str]:
    """Return the words of a game's names and ids.

    Each word of a name is joined to those after it, so that "tictactoe" fits as "tic" does.
    """
    family = catalog.games()[game_id].family
    ids = [game.id for game in catalog.games().values() if game.family == family]
    names = [_words(name) for name in _names(game_id)]
    joined = {"".join(words[start:]) for words in names for start in range(len(words))}
    return joined | set(_words(" ".join([family, *ids])))


def _words(text: str) -> list[str]:
    """Split text into words, in lower case and without accents or apostrophes."""
    plain = re.sub("['`\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).lower())
    return re.findall(r"[^\W_]+", plain)
