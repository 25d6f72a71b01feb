"""Making a game's unwrapped `textarena` environment, with the options of its variant."""

import copy
import importlib
import inspect
import pkgutil
from collections.abc import Mapping
from functools import cache
from typing import Any

from arena_games.game import Game
from arena_games.textarena_compat import ta

_LIBRARY = importlib.import_module(f"{ta.__name__}.envs.registration").ENV_REGISTRY


def is_private(game: Game, env_class: type | None) -> bool:
    """Return whether the game is built on our copy of `textarena`. If not, it needs `borrowing`."""
    return issubclass(env_class, ta.Env) if env_class else f"{game.id}-raw" in _LIBRARY


def make_env(game: Game, env_class: type | None) -> Any:
    env_class, options = _class_and_options(game, env_class)
    # An environment may change a list that it is given. Copying a number too would only be slow.
    return env_class(
        **{
            name: value if isinstance(value, int | str) else copy.deepcopy(value)
            for name, value in options.items()
        }
    )


def arguments_of(game: Game, env_class: type | None) -> dict[str, Any]:
    """Return all the arguments of the game's environment, with the defaults of its class."""
    env_class, options = _class_and_options(game, env_class)
    parameters = inspect.signature(env_class).parameters.values()
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    return {**defaults, **options}


def _class_and_options(game: Game, env_class: type | None) -> tuple[type, Mapping[str, Any]]:
    """Return the game's environment class and the arguments for it.

    Our own class for a `textarena` id gets that id's options, overridden by the entry's.
    """
    spec = _LIBRARY.get(f"{game.id}-raw")
    if spec and env_class is None:
        env_class = _private_class(spec.entry_point)
    elif spec is None and not is_private(game, env_class):
        spec = _registered_by_a_plug_in(game)
    if env_class is None:
        if spec is None:
            raise LookupError(f"The rules of {game.id} need an env_class.")
        named = spec.entry_point
        env_class = pkgutil.resolve_name(named) if isinstance(named, str) else named
    return env_class, {**spec.kwargs, **game.options} if spec else game.options


@cache
def _private_class(entry_point: str) -> Any:
    return pkgutil.resolve_name(entry_point.replace("textarena", ta.__name__, 1))


def _registered_by_a_plug_in(game: Game) -> Any:
    from textarena.envs.registration import ENV_REGISTRY

    spec = ENV_REGISTRY.get(f"{game.id}-raw")
    return getattr(spec, "replaced", spec)
