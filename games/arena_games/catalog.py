"""Every game that can be played here: ours, and those that other packages plug in."""

import importlib
import pkgutil
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import entry_points

from arena_games import families as _folders
from arena_games.game import Game, Library
from arena_games.textarena_compat import left_out

ENTRY_POINT_GROUP = "arena.games"

_FAMILIES = sorted(
    (
        importlib.import_module(f"{_folders.__name__}.{folder.name}")
        for folder in pkgutil.iter_modules(_folders.__path__)
    ),
    key=lambda family: ("core" not in family.GAMES[0].sets, family.GAMES[0].number),
)

_SHIPPED: list[Game] = [game for family in _FAMILIES for game in family.GAMES]
OURS = [game for game in _SHIPPED if not game.why_off]
LEFT_OUT = left_out.LEFT_OUT | {
    name: why for family in _FAMILIES for name, why in getattr(family, "LEFT_OUT", {}).items()
}
"""The `textarena` families and ids that cannot be played here, each with the reason."""

CORE = tuple(game.id for game in OURS if "core" in game.sets)
"""The ids of the games that the Overall board is rated on.

A plug-in cannot join them, so that the scale is the same on every site.
"""
BALANCED_SUBSET_ID = "BalancedSubset-v0"
BALANCED_SUBSET = tuple(game.id for game in OURS if "balanced" in game.sets)
"""The ids of core games that together cover all ten skills, and that two players can start.

The list must not change under this id.
"""


class UnknownGameError(LookupError):
    pass


class GameIsOffError(UnknownGameError):
    """The game is in the catalog, but a library that it needs is missing."""


@cache
def games() -> Mapping[str, Game]:
    return {game.id: game for game in known().values() if not game.why_off}


def known() -> Mapping[str, Game]:
    """Return every game, including those that are off, whose stored matches can still be read."""
    return _load()[0]


def why_some_are_off() -> list[str]:
    """Return a notice for each missing library, which names the games that need it."""
    titles: dict[Library, dict[str, None]] = {}
    for game in known().values():
        if game.needs and game.why_off:
            titles.setdefault(game.needs, {})[game.family_title] = None
    return [
        f"These games are off, because {library.name} is not installed: {', '.join(names)}. "
        f"{library.how_to_install}"
        for library, names in titles.items()
    ]


def problems() -> list[str]:
    """Return a message for each plug-in that was skipped, saying why it could not be loaded."""
    return _load()[1]


@cache
def _load() -> tuple[dict[str, Game], list[str]]:
    found, skipped = _joined({}, _SHIPPED), []
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            loaded = point.load()
            found = _joined(found, getattr(loaded, "GAMES", loaded))
        except (Exception, SystemExit) as error:
            skipped.append(
                f"The plug-in {point.name} ({point.value}) was skipped. "
                f"{type(error).__name__}: {error}"
            )
    return found, skipped


def _joined(earlier: Mapping[str, Game], new: Iterable[Game]) -> dict[str, Game]:
    by_id, by_number = dict(earlier), {game.number: game for game in earlier.values()}
    for game in new:
        if not isinstance(game, Game):
            raise TypeError(f"GAMES must hold Game entries, not {game!r:.80}.")
        if other := by_id.get(game.id) or by_number.get(game.number):
            raise ValueError(f"The game {game.id} has the same id or number as {other.id}.")
        by_id[game.id] = by_number[game.number] = game
    return by_id


@cache
def families() -> list[Game]:
    """Return the first variant of each family, which is the game that the family's name means."""
    first: dict[str, Game] = {}
    for game in games().values():
        first.setdefault(game.family, game)
    return list(first.values())


def game_title(game_id: str) -> str:
    """Return the title that pages show for a game, or the id itself if it is not in the catalog."""
    game = known().get(game_id)
    return game.title if game else game_id


def name_key(name: str) -> str:
    """Return the name without its case, spaces and punctuation, to compare what people type."""
    return "".join(filter(str.isalnum, name.casefold()))


def core_games() -> list[Game]:
    return [games()[game] for game in CORE if game in games()]


def resolve(names: Iterable[object], *, with_judges: bool = False) -> list[Game]:
    """Return the games that a list of numbers, ids, family names and set names refers to.

    The set `all` includes games that need a judge only if `with_judges` is true.
    """
    found: dict[str, Game] = {}
    for name in names:
        meant = _names().get(str(name).strip().casefold()) if isinstance(name, int | str) else None
        if not meant:
            raise UnknownGameError(f"Unknown game {name!r:.80}. /api/v1/games lists the games.")
        if why := meant[0].why_off:
            raise GameIsOffError(f"{meant[0].title} is off. {why}")
        is_set = len(meant) > 1
        found |= {game.id: game for game in meant if with_judges or not (is_set and game.judged)}
    return list(found.values())


def find(name: str) -> Game:
    """Return the one game that a number, id or family name refers to."""
    if isinstance(name, str) and (game := games().get(name)):
        return game
    game, *others = resolve([name])
    if others:
        raise UnknownGameError(f"{name!r} names several games. Choose one.")
    return game


@cache
def _names() -> dict[str, list[Game]]:
    names = {
        "all": [game for game in families() if game.ranked and game.seats > 1],
        BALANCED_SUBSET_ID.casefold(): [g for g in games().values() if g.id in BALANCED_SUBSET],
    }
    for game in known().values():
        for name in (game.family, *game.aliases):
            names.setdefault(name.casefold(), [game])
        for key in (game.number, game.id, f"{game.id}-raw", f"{game.id}-train"):
            names[str(key).casefold()] = [game]
    return names
