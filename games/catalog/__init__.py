"""Every game that can be played here: ours, and those that other packages plug in."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import entry_points

from games.catalog import (
    boards,
    cards,
    core_boards,
    core_chance,
    core_contests,
    core_social,
    social,
    solo,
)
from games.game import Game

ENTRY_POINT_GROUP = "arena.games"

_CORE_PARTS = (core_boards, core_chance, core_contests, core_social)
_OTHER_PARTS = (boards, cards, social, solo)

OURS = [game for part in (*_CORE_PARTS, *_OTHER_PARTS) for game in part.GAMES]
LEFT_OUT = {name: why for part in _OTHER_PARTS for name, why in part.LEFT_OUT.items()}
"""The library's families and ids that cannot be played here, each with the reason."""

CORE = (
    *("TicTacToe-v0", "ConnectFour-v0", "Chess-v0", "Othello-v0", "SimpleTak-v0", "Nim-v0"),
    *("Snake-v0-standard", "PigDice-v0", "LiarsDice-v0", "KuhnPoker-v0", "Poker-v0"),
    *("ColonelBlotto-v0", "SpellingBee-v0", "DontSayIt-v0", "Codenames-v0"),
    *("SimpleNegotiation-v0", "ThreePlayerIPD-v0", "SecretMafia-v0"),
)
BALANCED_SUBSET_ID = "BalancedSubset-v0"
BALANCED_SUBSET = (
    *("Chess-v0", "ConnectFour-v0", "Nim-v0", "Snake-v0-standard", "LiarsDice-v0", "Poker-v0"),
    *("ColonelBlotto-v0", "SpellingBee-v0", "DontSayIt-v0", "SimpleNegotiation-v0"),
)
"""Core games that cover all ten skills, and that two players can start. Fixed under this id."""


class UnknownGameError(LookupError):
    pass


@cache
def games() -> Mapping[str, Game]:
    plugged_in = [game for point in entry_points(group=ENTRY_POINT_GROUP) for game in point.load()]
    by_id: dict[str, Game] = {}
    by_number: dict[int, Game] = {}
    for game in [*OURS, *plugged_in]:
        if other := by_id.get(game.id) or by_number.get(game.number):
            raise ValueError(f"The game {game.id} has the same id or number as {other.id}.")
        by_id[game.id] = by_number[game.number] = game
    return by_id


@cache
def families() -> list[Game]:
    """The first entry of each family, which is what the family's name means."""
    first: dict[str, Game] = {}
    for game in games().values():
        first.setdefault(game.family, game)
    return list(first.values())


def core_games() -> list[Game]:
    return [games()[game] for game in CORE if game in games()]


def resolve(names: Iterable[object]) -> list[Game]:
    """The games meant by a list of numbers, ids, family names and set names."""
    found: dict[str, Game] = {}
    for name in names:
        meant = _names().get(str(name).strip().casefold()) if isinstance(name, int | str) else None
        if not meant:
            raise UnknownGameError(f"Unknown game {name!r:.80}. /api/v1/games lists the games.")
        found |= {game.id: game for game in meant}
    return list(found.values())


def find(name: str) -> Game:
    """The one game that a number, id or family name means."""
    game, *others = resolve([name])
    if others:
        raise UnknownGameError(f"{name!r} names several games. Choose one.")
    return game


@cache
def _names() -> dict[str, list[Game]]:
    names = {
        "all": [game for game in families() if game.ranked and game.seats > 1],
        "negotiation": [g for g in games().values() if g.id == "SimpleNegotiation-v0"],
        BALANCED_SUBSET_ID.casefold(): [g for g in games().values() if g.id in BALANCED_SUBSET],
    }
    for game in games().values():
        names.setdefault(game.family.casefold(), [game])
        for name in (game.number, game.id, f"{game.id}-raw", f"{game.id}-train"):
            names[str(name).casefold()] = [game]
    return names
