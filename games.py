"""Release 0.1.0's name for `arena_games`. Its programs and plug-ins import through this."""

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

__path__: list[str] = []

_MOVED = {"table": "running_game"}


class _Alias(MetaPathFinder, Loader):
    """Makes `games.x` the very same module as `arena_games.x`."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith("games.") else None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.removeprefix("games.")
        sys.modules[module.__name__] = importlib.import_module(
            f"arena_games.{_MOVED.get(name, name)}"
        )


sys.meta_path.insert(0, _Alias())
