"""Every game that can be played here: ours, and those that other packages plug in."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import entry_points

from games.catalog import core
from games.game import Game

ENTRY_POINT_GROUP = "arena.games"


class UnknownGameError(LookupError):
    pass


@cache
def games() -> Mapping[str, Game]:
    plugged_in = [game for point in entry_points(group=ENTRY_POINT_GROUP) for game in point.load()]
    by_id: dict[str, Game] = {}
    by_number: dict[int, Game] = {}
    for game in [*core.GAMES, *plugged_in]:
        if other := by_id.get(game.id) or by_number.get(game.number):
            raise ValueError(f"The game {game.id} has the same id or number as {other.id}.")
        by_id[game.id] = by_number[game.number] = game
    return by_id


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
    names = {"all": [game for game in games().values() if game.ranked]}
    for game in games().values():
        names.setdefault(game.family.casefold(), [game])  # A family means its first entry.
        for name in (game.number, game.id, f"{game.id}-raw", f"{game.id}-train"):
            names[str(name).casefold()] = [game]
    return names
